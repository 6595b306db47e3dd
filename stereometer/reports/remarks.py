"""The sentences of an alert that a page picks out, or puts more plainly.

An alert is stored as text, and cannot be made again once its posts have expired. So one wording
both writes a sentence and knows it again. A sentence that is not known is shown as it stands.
"""

import re
from dataclasses import dataclass
from string import Formatter

from stereometer.wording import sentences

_KNOWN: list["Remark"] = []


@dataclass(frozen=True)
class Remark:
    wording: str
    # What a brief says in its place, from the same fields. If empty, a brief leaves it out.
    plain: str | None = None
    # It bears on how sure the alert is, so a brief must give it or say that it had no room.
    is_caution: bool = False

    def __post_init__(self) -> None:
        _KNOWN.append(self)

    def __call__(self, **fields: object) -> str:
        return self.wording.format(**fields)

    def fields(self, sentence: str) -> dict[str, str] | None:
        """As they were written. None if the sentence is another."""
        pattern = "".join(
            re.escape(text) + (f"(?P<{name}>.*?)" if name else "")
            for text, name, *_ in Formatter().parse(self.wording)
        )
        found = re.fullmatch(pattern, sentence, re.DOTALL)
        return found.groupdict() if found else None


def _caution(wording: str, plain: str | None = None) -> Remark:
    return Remark(wording, plain, is_caution=True)


MAY_PASS = Remark("It may yet prove to be {spike}.")
CONFIRMED = Remark("What followed confirmed the shift.")
COMMUNITIES = Remark(
    "By share of voices, what moved was {shares}.", "The share of voices changed for {shares}."
)
THREAD_LEFT_OUT = Remark("One thread is not a shift, so the test for a shift leaves it out.", "")
WORDS = Remark("Words used {more_or_less}, by share of voices: {shares}.", "")
THEMES = Remark("Themes that moved it, by share of voices: {shares}.", "")
NO_CAMPAIGN = Remark(
    "No copy campaign was found.", "We found no campaign of copied posts behind it."
)
# By whether the returning voices moved, and the new ones.
AUTHORS = {
    (True, True): Remark(
        "Returning voices changed, and new ones moved the same way: {figures}.",
        "People who had posted before changed their tone, and newcomers moved the same way.",
    ),
    (True, False): Remark(
        "Returning voices changed: {figures}.", "People who had posted before changed their tone."
    ),
    (False, True): Remark(
        "New voices arrived and moved it: {figures}.",
        "It came from newcomers, who spoke differently from earlier authors.",
    ),
    (False, False): Remark(
        "Neither returning nor new voices clearly account for it: {figures}.",
        "We cannot tell whether people changed their tone, or others joined in.",
    ),
}

PART_MIX = _caution("Part of it comes from a new mix of communities{shares}.")
WITHIN = _caution("Within communities, {axis} changed by {change}.")
POOLED = _caution(
    "{period} had too few voices to be tested alone, so {periods} were pooled, and the change may "
    "have begun in any of them."
)
SET_ASIDE = _caution("The figures leave out an unusually large thread in {periods}.")
NO_SEASON = _caution(
    "A season can't be ruled out, as there is not yet a year to learn one from.",
    "It could be the time of year: we do not yet have a year to compare with.",
)
SEASON = _caution(
    "The baseline was moved by {size:+.2f} for the time of year.",
    "To allow for the time of year, the earlier level was adjusted by {size}.",
)
REGULARS = _caution(
    "Much of it comes from accounts that posted in several of these periods: with each of the "
    "{authors:,} authors counted once, the change is {change:+.2f}."
)
TERM = _caution("Much of it comes from which terms were used: “{term}” {share}.")
ANONYMOUS = _caution(
    "Voices with no author {share}, so the way posts were collected may have changed."
)
OFTEN_ANONYMOUS = _caution(
    "Posts with no author each count as a voice, so the interval is too narrow."
)
ONE_STATEMENT = _caution(
    "One statement {share}, in posts too short or too different to count as copies."
)
CORRECTED = _caution("These periods have {corrections} by hand.")
UNCORRECTED = _caution("Uncorrected, mean {axis} was {means}.")
MORE_UNCORRECTED = _caution("The table of estimates has each uncorrected mean.")


def among(text: str, *wanted: Remark) -> list[str]:
    """The sentences of an alert's text that are one of these."""
    return [each for each in sentences(text) if _remark(each) in wanted]


def is_caution(sentence: str) -> bool:
    remark = _remark(sentence)
    return bool(remark and remark.is_caution)


def retold(sentence: str) -> str:
    """For a brief. Empty if it has no place there."""
    remark = _remark(sentence)
    if remark is None or remark.plain is None:
        return sentence
    return remark.plain.format(**remark.fields(sentence) or {})


def _remark(sentence: str) -> Remark | None:
    return next((each for each in _KNOWN if each.fields(sentence) is not None), None)
