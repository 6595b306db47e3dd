"""Signs around a clause that its words are someone else's, or are taken back."""

import re
from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.framing import segment_start
from stereometer.pipeline.filter.lexicon import (
    INTERJECTIONS,
    SUBORDINATORS,
    is_adverb,
    plurals,
    wordset,
)
from stereometer.pipeline.filter.passages import Passage
from stereometer.pipeline.filter.words import Word, form_at, forms

_HEARSAY = wordset("supposedly allegedly apparently reportedly purportedly stereotypically")
# Labels that writers put before their own words.
_HEADINGS = (
    INTERJECTIONS
    | frames.FACTS
    | frames.VIEWS
    | frames.EVIDENCE
    | plurals(
        """me tip lpt protip update note warning take confession rant lesson summary example rule
        question answer observation remember breaking also first second again disclaimer tw cw
        flash alert spoiler twist serious discussion help advice tl dear attention memo
        verdict result finding principle point line hint thank thanks correction clarification"""
    )
)
_MENTIONING = frames.VIEWS | frames.MYTHS | plurals("rant post thread effect crap shtick rhetoric")
# A clause that follows a label with one of these is the title of a work.
_TITLED = wordset("episode clip trailer song album lyrics chapter")
_VOICES = wordset(
    """him her them he she they you society everyone everybody guy boss mom mum dad uncle aunt
    grandma grandpa coworker neighbor neighbour ex husband wife"""
)
_SECOND_HAND_LABELS = wordset("overheard claim rumor rumour allegation")
_DASHES = wordset("- -- – —")
_CASE_CHANGE = re.compile("[a-z][A-Z]")
_NAME = re.compile(r"[A-Z][\w.'’-]+")
# The marks that can follow a speaker's name, and how many words make it a name before each.
_NAME_WORDS = {":": 1, ")": 1, "-": 2, "–": 2, "—": 2}

# The patterns below are matched against forms joined by spaces.
_SPEECH = (
    "(?:says?|said|claims?|claimed|argues|argued|insists|insisted|writes|wrote|thinks|told|tells"
    "|suggests|warns|reports|believes|declared|declares|complained|tweeted|shouted|joked"
    "|preached|explained|replied|yelled|argue|used to say|would say|will say)"
)
_SPEAKER_AFTER = re.compile(
    rf"(?:[,:(\"]|--|\.\.\.) (?:or so |at least that 's what |that 's what )?"
    rf"(?!(?:i|and|but|which|who|as|so|it|you|just|they|do|not|never|to) )(?:[\w']+ ){{0,3}}"
    rf"{_SPEECH}(?: (?!that\b)[\w']+){{0,5}}(?: [.!),]| --|$)"
    r"|, (?:i|we) (?:was|am|'m|are|were|'ve been) told\b|, (?:people|some|many) (?:say|think)\W*$"
    r"|, (?:or )?(?:so )?(?:the (?:\w+ ){1,2}goes|goes the)\b"
    r"|(?<!than )(?<!as )(?<!like )\b(?:they|he|she) (?:say|says|said)(?: [.,]|$)"
    r"|\bor so (?:i 'm|i 've|i was|i hear|we are)"
    r"|\bor something like that|\bis what (?!i\b)"
)
_VIEWPOINT = re.compile(
    r"\baccording to (?!me\b|(?:\w+ ){0,3}(?:stud|research|data|stat|science|survey|experience))"
    r"|\bin (?:his|her|their|your|(?!today)\w+ 's) (?:opinion|view|mind|eyes|world)"
    r"|^to (?:him|her|them|some|many|most)\b|^for (?:him|her|them|(?:\w+ )?\w+ists) ,"
    r"|\bin the words of\b|\bto quote\b|^(?:as )?per (?:my|his|her|the)\b"
    r"|^in (?:the|this|that) (?:movie|film|book|novel|story|show|series|game|ad|advert)\b"
    r"|^to (?:the|these|those|an?) (?!point|extent|contrary|best|degree|certain)[^,]{1,40},"
)
_VERDICT = (
    r"(?:is|'s|was) ?(?:(?:now|just|such|simply|an?|the|so|total|complete|\w+ly|old|harmful"
    r"|tired) )*(?:myth|lie|stereotype|misconception|nonsense|bullshit|bs|false|untrue"
    r"|n[o']t true|generali[sz]ation)\b"
)
_IRONY = r"/s(?:arcasm)?\b|said no ?(?:one|body)|yeah ?,? right\b|amirite"
_RETRACTION = re.compile(
    # The verdict is on this clause, not on the subject of a later one.
    rf"^(?:(?!,|\b(?:it|but|because|so the|and the|therefore)\b).)*?\b{_VERDICT}"
    rf"|\b(?:that|this|which) {_VERDICT}|{_IRONY}"
    r"|\( not \)|\b(?:jk|just kidding)\W*$"
    r"|(?:(?:\.\.\.|--) not|(?<!in|up|on|of|ng) my (?:ass|arse|foot))(?: [.!]|$)"
)
_MOCKING_OPENER = re.compile(
    r"\bbut (?:\W+ )?but\b|^\W*(?:(?:oh|ah) \W*)?(?:right|yeah|yes|sure|of course)\W+because\b"
    r"|\bbut no ,|\bbecause \W*(?:hey|you know|as we all know)\b"
    r"|^(?:oh|ah) \W*(?:yes|sure|right|of course)\b"
    r"|^because (?:obviously|clearly|apparently|of course)\b|\bhurr\b|\bblah blah\b"
    # A sweeping reason for what others do is theirs.
    r"|^(?!.*\b(?:i|we|my)\b).*\b(?:because|means) all$"
    r"|\b(?:he|she) (?:\w+ )?(?:wo n't|would n't|does n't|refuse[sd]|hates) [^,]*\bbecause \w+$"
)

# These are matched against raw text.
_NEXT_SENTENCE_RETRACTS = re.compile(
    rf"[^\w/]*(?:(?:but|actually|except|well|no|of course),? )?(?:(?:that|this) ?{_VERDICT}"
    rf"|{_IRONY}|what (?:a load|nonsense)|(?:not|wrong|false|nonsense|just kidding|jk)(?:[.!]|$))"
)
_NEXT_SENTENCE_ATTRIBUTES = re.compile(
    r"\W*(?:right\? )?(?:(?:well|at least),? )?(?:or so|that(?:'s| is| was) what) "
    r"(?!i (?!was|hear))[^.!?\n]{0,40}"
    r"\b(?:say|says|said|tells?|told|taught|thinks?|believes?|hear|claims?)\b"
    r"|\W*\(according to (?!stud|research|data|stat|science|survey)"
)
# On Reddit, a comment's score marks the words beside it as a quotation of that comment.
_SCORE = re.compile(r"[^\n]*[\[(]\+\d+")
_INTRODUCTION = re.compile(
    r"(?<!\bi )(?<!\bmy )\b(?:said|says|wrote|writes|told me|quotes?|myths?|stereotypes?|claims?"
    r"|misconceptions?|arguments?|beliefs|believes|tropes?|lies|hear|heard|teaches|comments?"
    r"|responses|excuses|assumptions|tenets|gems|cliches|headlines?|replies|tweeted|posted)\b"
    r"[^\n.:!?]{0,50}:\W*\Z"
)


def is_retracted(passage: Passage, start: int) -> bool:
    """Women are weak, said no one ever. Women are weak. That is a myth."""
    said = " ".join(forms(passage.words, start, len(passage.words)))
    return bool(_RETRACTION.search(said) or _NEXT_SENTENCE_RETRACTS.match(_next_sentence(passage)))


def _next_sentence(passage: Passage) -> str:
    return passage.after.lower().replace("’", "'")


def is_attributed(passage: Passage, start: int, head: int) -> bool:
    words = passage.words
    opening = " ".join(forms(words, 0, start + 1))
    before = " ".join(forms(words, 0, start)).rpartition(" but ")[2]
    after = " ".join(forms(words, start, len(words)))
    return bool(
        _HEARSAY.intersection(forms(words, start - 4, head + 3))
        or _VIEWPOINT.search(f"{before} {after}".strip())
        or _SPEAKER_AFTER.search(after)
        or _MOCKING_OPENER.search(opening)
        or _NEXT_SENTENCE_ATTRIBUTES.match(_next_sentence(passage))
        or _opens_quotation(words, start, head)
        or _INTRODUCTION.search(passage.introduction.lower())
        or _SCORE.match("".join(word.text for word in words) + passage.after)
        or _follows_a_name(words, start)
        or _is_signed(words, head)
        or _is_mimicked(words, start, head)
        or _rolls_eyes(words)
        or _is_bare_reason(passage, start)
        or _is_mentioned(words, start, head)
    )


def _opens_quotation(words: Sequence[Word], start: int, head: int) -> bool:
    """Women "are too weak to lead". Women are "too weak to lead"."""
    return any(
        words[mark].form == '"'
        and words[mark].spaced
        and "are" in (form_at(words, mark - 1), words[mark + 1].form)
        # Marks around one word may only stress it.
        and form_at(words, mark + 2) != '"'
        for mark in range(start, head)
    )


def _follows_a_name(words: Sequence[Word], start: int) -> bool:
    """Senator Ann Lee: women are weak. Ann Lee - Women are weak. (Cosmo) Women are weak."""
    for mark in range(1, start):
        enough = _NAME_WORDS.get(words[mark].text)
        whole = words[segment_start(words, mark) : mark]
        said = [word.form for word in whole]
        is_speaker = words[mark].form == ":" and len(said) == 1 and said[0] in _VOICES
        # My boss: ... Overheard at work: ...
        is_speaker = is_speaker or (words[mark].form == ":" and _names_source(words[:mark]))
        if is_speaker or (enough and _TITLED.intersection(said)):
            return True
        label = whole[-2:]
        if not enough or len(label) < enough or (words[mark].text == ")" and mark > 3):
            continue
        if _is_name(label):
            return True
    return False


def _names_source(label: Sequence[Word]) -> bool:
    said = [word.form for word in label]
    return said[0] in _SECOND_HAND_LABELS or (
        said[0] == "my" and bool(_VOICES.intersection(said[1:3]))
    )


def _is_signed(words: Sequence[Word], head: int) -> bool:
    """Women are weak - Aristotle."""
    dashes = [i for i in range(head + 1, len(words)) if words[i].text in _DASHES]
    if not dashes or not words[dashes[0]].spaced or not words[head].text.islower():
        return False
    name = [word for word in words[dashes[0] + 1 :] if word.form[0].isalpha()]
    return 0 < len(name) <= 3 and _is_name(name) and not any(w.text.isupper() for w in name)


def _is_mimicked(words: Sequence[Word], start: int, head: int) -> bool:
    """wOmEn ArE wEaK"""
    return len(_CASE_CHANGE.findall(" ".join(word.text for word in words[start : head + 1]))) > 2


def _rolls_eyes(words: Sequence[Word]) -> bool:
    """Sure, teachers are overpaid 🙄. Without the assent, the emoji is only annoyance."""
    assents = words[0].form in {"sure", "yeah", "yes", "yep", "yup", "right", "oh", "because"}
    return assents and any("🙄" in word.text or "🙃" in word.text for word in words)


def _is_bare_reason(passage: Passage, start: int) -> bool:
    """A line that gives a reason for nothing mocks someone else's: Because women are weak."""
    words = passage.words
    opens_line = not passage.introduction.rpartition("\n")[2].strip()
    is_bare = start <= 2 and words[0].form == "because" and "," not in forms(words, 0, len(words))
    return opens_line and is_bare


def _is_name(words: Sequence[Word]) -> bool:
    is_heading = any(w.form in _HEADINGS or is_adverb(w.form) or w.mention for w in words)
    return not is_heading and all(_NAME.fullmatch(word.text) for word in words)


def _is_mentioned(words: Sequence[Word], start: int, head: int) -> bool:
    """The clause is used as a noun: another women are weak rant; women are weak is his motto."""
    following = form_at(words, head + 1)
    is_subject = (
        following in {"is", "=", "was"}
        and form_at(words, start - 1) not in SUBORDINATORS | frames.SAYING
    )
    return is_subject or following in _MENTIONING - frames.SAYING | {"rant", "post", "argument"}
