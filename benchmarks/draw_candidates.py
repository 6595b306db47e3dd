"""Draw the cases behind benchmarks/labels/ and print them for labelling.

A candidate is a default group term with a plural copula at most three words later in the same
sentence. The draw uses regular expressions only and imports nothing from the product, so that the
sample owes nothing to the filter that it tests.

    python benchmarks/draw_candidates.py --sample dev --first 0 --count 60
"""

import argparse
import gzip
import hashlib
import json
import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GROUPS = ROOT / "stereometer" / "config" / "groups.toml"
MAIN_CORPUS = "reddit-groups"
CORPORA = (MAIN_CORPUS, "reddit-authors", "edos-undated")
MAIN_SHARE = 0.65
MAX_PER_POST = 2
BEFORE, AFTER = 200, 150

# name: (seed, batch sizes, splits). Adding a batch leaves the earlier ones as they were.
SAMPLES = {
    # The second batch takes all that the half has left.
    "dev": (1, [600, 2500], {"dev"}),
    "test": (1, [800], {"test"}),
    "statements": (2, [1600, 800], {"dev", "test"}),
}

_GAP = r"[^\w.!?\n]+"
_WORD = r"\w+(?:['’-]\w+)*"
COPULA = re.compile(
    rf"(?:{_GAP}{_WORD}){{0,3}}?(?:{_GAP}(?:aren['’]?t|are|r(?!/))|['’]re)\b", re.IGNORECASE
)
SENTENCE_END = re.compile(r"[.!?\n]")


@dataclass(frozen=True)
class Candidate:
    corpus: str
    post_id: str
    start: int
    end: int
    group: str
    text: str

    @property
    def split(self) -> str:
        return "test" if hashlib.sha256(self.post_id.encode()).digest()[0] % 2 == 1 else "dev"

    @property
    def sentence(self) -> str:
        """The words of the surrounding sentence, normalised so that reposts compare equal."""
        left = SENTENCE_END.split(self.text[: self.start])[-1]
        right = SENTENCE_END.split(self.text[self.start :], maxsplit=1)[0]
        return " ".join(re.findall(r"\w+", (left + right).lower()))

    def context(self) -> str:
        """One line with the term in brackets, flagged if the term's line is a block quote."""
        line = self.text[self.text.rfind("\n", 0, self.start) + 1 :].lstrip()
        flag = "(QUOTED LINE) " if line.startswith((">", "&gt;")) else ""
        before = self.text[max(0, self.start - BEFORE) : self.start]
        after = self.text[self.end : self.end + AFTER]
        marked = f"{before}⟦{self.text[self.start : self.end]}⟧{after}"
        return flag + re.sub(r"\s*\n\s*", " ¶ ", marked)


def load_terms() -> dict[str, str]:
    """Map each default term to its group."""
    groups = tomllib.loads(GROUPS.read_text(encoding="utf-8"))
    return {term: name for name, group in groups.items() for term in group["terms"]}


def term_spans(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """Where terms occur. Of two that overlap, the longer wins."""
    found = [match.span(1) for match in pattern.finditer(text)]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found, key=lambda span: span[0] - span[1]):
        if all(end <= left or start >= right for left, right in spans):
            spans.append((start, end))
    return sorted(spans)


def candidates(data: Path) -> Iterator[Candidate]:
    terms = load_terms()
    choices = "|".join(re.escape(term) for term in sorted(terms, key=len, reverse=True))
    pattern = re.compile(rf"\b(?=({choices})\b)", re.IGNORECASE)
    for corpus in CORPORA:
        with gzip.open(data / "posts" / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for line in lines:
                post = json.loads(line)
                text = post["text"]
                for start, end in term_spans(text, pattern):
                    if COPULA.match(text, end):
                        group = terms[text[start:end].lower()]
                        yield Candidate(corpus, post["id"], start, end, group, text)


def draw(data: Path, sample: str) -> list[Candidate]:
    """One of SAMPLES, in drawn order."""
    seed, sizes, splits = SAMPLES[sample]
    rng = random.Random(seed)
    pool = list(candidates(data))
    rng.shuffle(pool)

    # Duplicates go before the split, so that no sentence is in both halves.
    sentences: set[str] = set()
    per_post: Counter[tuple[str, str]] = Counter()
    main: list[Candidate] = []
    rest: list[Candidate] = []
    for case in pool:
        post = (case.corpus, case.post_id)
        if case.sentence in sentences or per_post[post] >= MAX_PER_POST:
            continue
        sentences.add(case.sentence)
        per_post[post] += 1
        if case.split in splits:
            (main if case.corpus == MAIN_CORPUS else rest).append(case)

    drawn: list[Candidate] = []
    for size in sizes:
        from_main = round(size * MAIN_SHARE)
        batch = rest[: size - from_main] + main[:from_main]
        del rest[: size - from_main], main[:from_main]
        rng.shuffle(batch)
        drawn += batch
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw and print cases for labelling.")
    parser.add_argument("data", nargs="?", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--sample", choices=SAMPLES, default="dev")
    parser.add_argument("--first", type=int, default=0, help="number of the first case to print")
    parser.add_argument("--count", type=int, default=60, help="how many cases to print")
    args = parser.parse_args()
    if not (args.data / "posts").is_dir():
        parser.error(f"{args.data} has no posts folder")
    cases = draw(args.data, args.sample)[args.first : args.first + args.count]
    for number, case in enumerate(cases, args.first):
        print(number, case.context())


if __name__ == "__main__":
    main()
