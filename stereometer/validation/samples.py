"""Check the instrument against a user's own coding: draw a blind sample, and read it back."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import pandas as pd

from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.outputs import check_output
from stereometer.records import Instrument
from stereometer.storage import coding, instruments, validations
from stereometer.storage.store import Db
from stereometer.validation.agreement import MIN_SENTENCES, compare, verdicts
from stereometer.validation.coded_sheets import read_answers
from stereometer.validation.coding_sheet import sheet_files, write_sheet
from stereometer.validation.passed_over import passed_over
from stereometer.wording import counted, listed

MAX_SIZE = 5_000
MAX_SEED = 2**31
# A file's name may be a person's, so it is not stored.
FILE_CODER = "sheet {}"
# Mentions that never became candidates are looked for in so many posts.
_POSTS_SEARCHED = 2 * MAX_SIZE

# With no digit and no vowel, an id is never taken for a number, a date or a misspelt word.
_ID_LETTERS = "bcdfghjkmnpqrstv"


@dataclass(frozen=True)
class Sample:
    # The sheet first, if one was asked for. Instructions follow, if it cannot hold them.
    files: tuple[Path, ...]
    # Fewer than were asked for, if the study has no more.
    sentences: int
    asked: int

    def summary(self) -> str:
        size = counted(self.sentences, "sentence")
        size += ", all that there are" if self.sentences < self.asked else ""
        if not self.files:
            return f"Drew {size}."
        files = listed(map(str, self.files))
        return f"Wrote {files}: {size}. The sheet quotes posts, so keep it private."


@dataclass(frozen=True)
class Validation:
    # A row a measure: measure, value, low, high, n.
    results: pd.DataFrame
    coders: int
    # False if the study has since moved to another instrument, so that reports leave it out.
    current: bool
    notes: tuple[str, ...]

    def summary(self) -> str:
        outcome = (
            "The next `stereometer report` and `stereometer cite` include these results."
            if self.current
            else "The sample tested an instrument that this study no longer uses, so reports leave "
            "these results out. To test the present one, run: stereometer validate draw"
        )
        return f"Read {counted(self.coders, 'coder')}. {outcome}"


def draw_sample(
    folder: StudyFolder,
    path: Path | None,
    *,
    size: int = 300,
    seed: int = 0,
    groups: Sequence[str] = (),
) -> Sample:
    """Write any coding sheet, and remember what the instrument made of each of its sentences."""
    if not 2 <= size <= MAX_SIZE:
        raise UsageError(f"--size {size}: Choose from 2 to {MAX_SIZE:,} sentences.")
    if not 0 <= seed < MAX_SEED:
        raise UsageError(f"--seed {seed}: Choose a whole number from 0 to {MAX_SEED - 1}.")
    if unknown := [name for name in groups if name not in folder.config.groups]:
        known = ", ".join(folder.config.groups)
        raise UsageError(f"--group {unknown[0]}: This study has no such group. It has: {known}.")
    if path is not None:
        check_output(folder, path)
        for file in sheet_files(path)[1:]:
            check_output(folder, file)
    with folder.store.read() as db:
        tested = _instruments_to_test(db, groups or list(folder.config.groups))
        stances = tested[0].parts["stances"].split(", ")
        in_use = instruments.read(db)
        periods = coding.posts_by_period(db, [each.group for each in tested])
        posts, texts = validations.draw_posts(db, tested, size=_POSTS_SEARCHED, seed=seed)
    others = _shuffled(passed_over(posts, texts, in_use), f"draw {seed}")
    ids, room = [each.id for each in tested], size - min(len(others), size // 4)
    with folder.store.read() as db:
        drawn = validations.draw(
            db, ids, stances=stances, size=room, kept=(size + 1) // 2, seed=seed
        )
    strata = [drawn.assign(candidate=True), others.head(size - len(drawn))]
    # In a new order, or the first and last rows of a stratum would give it away.
    sample = _shuffled(pd.concat(strata), f"order {seed}")
    if sample.empty:
        raise StereometerError(
            "The stored posts name these groups only in links or tags. Add more posts."
        )
    judged = sample.drop(columns=["text", "source", "post_id"])
    name = _digest(f"{seed} {ids} {judged.to_csv(lineterminator=' ')}")
    sample["item"] = [_item_id(name, row) for row in range(len(sample))]
    sample["pattern"] = sample["group"].map({each.group: each.parts["pattern"] for each in tested})
    with folder.store.write() as db:
        validations.add_sample(db, name, sample, seed=seed, instruments=tested)
        coding.add_sentences(db, name, sample, periods)
    files = () if path is None else write_sheet(sample, path, stances=stances)
    return Sample(tuple(files), len(sample), size)


def read_coding(folder: StudyFolder, paths: Sequence[Path]) -> Validation:
    """Compare all coders' copies of one sheet with the instrument, and store the result."""
    if not paths:
        raise UsageError("Name the coders' files.")
    for first, second in combinations(paths, 2):
        if first.samefile(second):
            raise UsageError(f"{second} is named twice. Name each coder's file once.")
    with folder.store.read() as db:
        items = validations.items(db)
    if items.empty:
        raise StereometerError(
            f"No sample was drawn from {folder.path}. Name the sheet's study with --study DIR, "
            "or draw one with: stereometer validate draw"
        )
    answers = read_answers(paths, items=set(items.index))
    sample = _only_sample(answers, items)
    labels = {name: FILE_CODER.format(n) for n, name in enumerate(answers["coder"].unique(), 1)}
    with folder.store.write() as db:
        coding.remove_answers(db, sample, coder=None)
        coding.add_answers(db, answers.assign(coder=answers["coder"].map(labels)), from_file=True)
        return _read(db, sample, names={label: name for name, label in labels.items()})


def read_stored(folder: StudyFolder, sample: str) -> Validation:
    with folder.store.write() as db:
        return _read(db, sample, names={})


def _read(db: Db, sample: str, *, names: Mapping[str, str]) -> Validation:
    """From all the answers that are stored. The notes call some coders by other `names`."""
    items = validations.items(db)
    items = items[items["sample"] == sample]
    answers = coding.answers(db, sample)[["item", "coder", *coding.ANSWER]]
    answers = answers.dropna(subset=list(coding.ANSWER), how="all").replace({"coder": dict(names)})
    figures = compare(items, answers)
    results = figures.dropna(ignore_index=True)
    if results.empty:
        raise StereometerError("Too few rows are coded to give any figure. Code more of them.")
    coders = answers["coder"].nunique()
    coding.remove_results(db, sample)
    validations.add_results(db, sample, results, coders=coders)
    if current := sample in validations.current_samples(db):
        aspects = instruments.read(db)[0].parts["aspects"].split(", ")
        coding.add_verdicts(db, sample, verdicts(items, answers, aspects))
    return Validation(results, coders, current, tuple(_notes(items, answers, figures)))


def _instruments_to_test(db: Db, groups: Sequence[str]) -> list[Instrument]:
    instruments.refuse_if_mixed(db)
    used = validations.instruments_with_posts(db)
    tested = [each for each in instruments.read(db) if each.group in groups and each.id in used]
    if not tested:
        raise StereometerError(
            f"There are no stored sentences about {listed(groups, most=3)} to draw from. Add "
            "posts with `stereometer replay` or `stereometer run`."
        )
    return sorted(tested, key=lambda each: each.group)


def _shuffled(rows: pd.DataFrame, seed: str) -> pd.DataFrame:
    units = zip(rows["group"], rows["term"], rows["sentence"], strict=True)
    lots = [_digest(" ".join([seed, *unit])) for unit in units]
    return rows.assign(lot=lots).sort_values("lot", ignore_index=True).drop(columns="lot")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _item_id(sample: str, row: int) -> str:
    letters = "".join(_ID_LETTERS[int(digit, 16)] for digit in _digest(f"{sample} {row}"))
    return f"{letters[:6]}-{letters[6:]}"


def _only_sample(answers: pd.DataFrame, items: pd.DataFrame) -> str:
    coders = answers.groupby(answers["item"].map(items["sample"]))["coder"].first()
    if len(coders) > 1:
        raise StereometerError(
            f"The rows of {listed(sorted(set(coders)))} come from {len(coders)} different "
            "samples, which cannot be weighted together. Read one sample at a time."
        )
    return str(coders.index[0])


def _notes(items: pd.DataFrame, answers: pd.DataFrame, figures: pd.DataFrame) -> Iterator[str]:
    """What a user should know before citing the figures."""
    first_with: dict[str, object] = {}
    for coder, own in answers.groupby("coder", sort=False):
        if (coded := own["keep"].count()) < len(items):
            yield f"{coder} answers `keep` in {coded:,} of {len(items):,} rows."
        content = own.drop(columns="coder").sort_values("item").to_csv(index=False)
        if (twin := first_with.setdefault(content, coder)) != coder and len(own) >= MIN_SENTENCES:
            yield f"{coder} has the very same answers as {twin}. Is it a copy?"
    if answers["coder"].nunique() == 1:
        yield "Agreement between coders needs a second coder."
    if missing := list(figures.loc[figures["value"].isna(), "measure"]):
        yield f"Too few answers, or all alike, for: {'; '.join(missing)}."
