"""Does the writer assert a clause, or only report, deny, ask or suppose it?

These rules read words alone, so that candidates which are never parsed have a stance too. Each
answers with a stance, or with nothing if it does not apply.
"""

import re
from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.lexicon import (
    ASIDES,
    AUXILIARIES,
    BE,
    BREAKS,
    COORDINATORS,
    INTERJECTIONS,
    MODALS,
    NEGATIONS,
    OBJECT_PRONOUNS,
    QUESTION_WORDS,
    QUOTES,
    SUBJECT_PRONOUNS,
    is_adverb,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.passages import Passage
from stereometer.pipeline.filter.predicate import is_inverted
from stereometer.pipeline.filter.words import PAUSE, Word, form_at, phrase_at, phrase_before
from stereometer.records import Stance

_CONDITIONS = wordset("if unless whether")
_SITUATIONS = wordset("when whenever until till once where wherever")
_SUPPOSITIONS = phrases("as long as, so long as, in case, so that, in which, let 's say, lets say")
_IDLE_CONDITIONS = phrases(
    """if you ask me, if anything, if i 'm honest, if i 'm being honest, if we are honest, even if,
    if we are being honest, if you think about it, if there 's one thing, if there is one thing"""
)
_SCOPE_ENDS = wordset("but yet however ; ... . ! ? although though") | {PAUSE}
_HEARSAY = wordset("supposedly allegedly apparently reportedly purportedly stereotypically")
_FIRST_PERSON = wordset("i we me my imo")
_REPORTING = frames.SAYING | frames.HEARING | frames.VIEWS | frames.MYTHS
_SPEECH = (
    "(?:says?|said|claims?|claimed|argues|argued|insists|writes|wrote|thinks|told|tells|finds"
    "|found|shows|suggests|warns|reports|reveals|believes)"
)
# These two are matched against forms joined by spaces.
_ATTRIBUTION = re.compile(
    rf"(?:[,:(\"]|--|\.\.\.) (?:or so )?(?!(?:i|and|but|which|who|as|so|it|you) )(?:[\w']+ ){{0,3}}"
    rf"{_SPEECH}(?: (?!that\b)[\w']+){{0,4}}(?: [.!),]|$)"
    r"|\baccording to (?!me\b)|\b(?:they|he|she) (?:say|says|said)(?: [.,]|$)"
    r"|(?::|--) (?:new )?(?:study|report|poll|survey)(?: \.|$)"
)
_VERDICT = (
    r"(?:is|'s|was) (?:(?:just|such|simply|an?|the|so|total|complete|\w+ly|old|harmful) )*"
    r"(?:myth|lie|stereotype|misconception|nonsense|bullshit|bs|false|untrue|n[o']t true"
    r"|generali[sz]ation|sexist|racist|ageist)\b"
)
_RETRACTION = re.compile(
    rf"(?<!\bit )(?<!\bwho ){_VERDICT}|/s(?:arcasm)?\b|said no ?(?:one|body)|yeah (?:, )?right\b"
    r"|(?:\.\.\.|--) not(?: [.!]|$)"
)
_NEXT_SENTENCE_RETRACTS = re.compile(
    rf"\W*(?:(?:that|this) ?{_VERDICT}|/s(?:arcasm)?\b|said no ?(?:one|body)|yeah,? right\b"
    r"|(?:not|wrong|false|nonsense|just kidding|jk)(?:[.!]|$)|what (?:a load|nonsense))"
)
_INTRODUCTION = re.compile(
    r"(?<!\bi )\b(?:said|says|wrote|writes|told me|quotes?|myths?|stereotypes?|misconceptions?)"
    r"\b[\w #*]{0,25}:\W*\Z"
)


def find_stance(passage: Passage, start: int, end: int) -> Stance:
    """The stance of the clause whose words are [start, end)."""
    words = passage.words
    framed = _frame(words, start)
    if passage.quoted:
        return "denied" if framed == "denied" else "reported"
    if _is_question(words, start, end):
        return "question"
    if framed and framed != "asserted":
        return framed
    return (
        _retracted(passage, start)
        or _conditional(words, start)
        or framed
        or _attributed(passage, start)
        or _inherited(words, start)
        or "asserted"
    )


def _is_question(words: Sequence[Word], start: int, end: int) -> bool:
    """Are men lazy? Do you think men are lazy. Men are lazy? But not: Men are lazy, right?"""
    if is_inverted(words, start):
        return form_at(words, start - 2) != "only"
    opener = _segment_start(words, start)
    while opener < start and _is_filler(words[opener].form):
        opener += 1
    marked = any(word.form == "?" for word in words[start:])
    if opener < start and _opens_question(words, opener, marked=marked):
        return True
    return marked and not any(word.form in BREAKS - {"?"} for word in words[max(start, end - 1) :])


def _opens_question(words: Sequence[Word], opener: int, *, marked: bool) -> bool:
    form, following = words[opener].form, form_at(words, opener + 1)
    if form in QUESTION_WORDS:
        asks = following in AUXILIARIES - {"'s"} or following in {"come", "says", "said"}
        return asks or (marked and form != "when")
    if form in AUXILIARIES:
        subject = form_at(words, opener + 1 + (following == "n't"))
        return marked or subject in wordset("you it anyone anybody we they i people")
    return form in {"dae", "anyone", "anybody", "ever"} and (marked or form == "dae")


def _is_filler(form: str) -> bool:
    return (
        is_adverb(form)
        or form in INTERJECTIONS
        or form in {"and", "or", "but"}
        or not form[0].isalnum()
    )


def _segment_start(words: Sequence[Word], index: int) -> int:
    while index and words[index - 1].form not in BREAKS | {"but"}:
        index -= 1
    return index


def _scope_start(words: Sequence[Word], index: int) -> int:
    while index and words[index - 1].form not in _SCOPE_ENDS:
        index -= 1
    return index


def _link(words: Sequence[Word], start: int) -> int:
    """The index of the word that joins a clause to what precedes it, or -1."""
    while True:
        form = form_at(words, start - 1)
        if length := phrase_before(words, start, ASIDES):
            if words[start - length].form == "i":
                return start - 1
            start -= length
        elif form in QUOTES or (is_adverb(form) and form not in _SCOPE_ENDS | {"now"}):
            start -= 1
        elif (
            form == ","
            and "that"
            in (form_at(words, _segment_start(words, start - 1) - 2), form_at(words, start - 2))
            and _is_aside(words, start - 1)
        ):
            start = _segment_start(words, start - 1) - 1
        else:
            return start - 1


def _is_aside(words: Sequence[Word], comma: int) -> bool:
    """He says that, on the whole, women are weak."""
    opening = _segment_start(words, comma) - 1
    return form_at(words, opening) == "," and form_at(words, opening - 1) == "that"


def _frame(words: Sequence[Word], start: int) -> Stance | None:
    """What the words that directly introduce the clause do to it."""
    link = _link(words, start)
    form, earlier = form_at(words, link), form_at(words, link - 1)
    if form in _CONDITIONS | {"though"} and earlier == "as":
        return "asserted" if form_at(words, link - 2) == "almost" else "denied"
    if form in _CONDITIONS:
        asks = earlier in frames.ASKING | frames.KNOWING | {"sure"} or form == "whether"
        return "question" if asks else "conditional"
    if form in _SITUATIONS or phrase_before(words, link + 1, _SUPPOSITIONS):
        return "conditional"
    if form == "like":
        return _likened(words, link)
    if form == "because" and earlier in {"not", "n't"}:
        return "denied"
    if form in {"that", "how", "why"}:
        return _complement(words, link)
    if form in {":", ",", PAUSE}:
        return _labelled(words, link)
    if form in BE:
        return _equated(words, link)
    if form in OBJECT_PRONOUNS | {"out"} and earlier in frames.CLAUSE_TAKERS:
        return _governed(words, link - 1)
    return _governed(words, link)


def _likened(words: Sequence[Word], like: int) -> Stance | None:
    """I feel like..., it's not like..., they act like..."""
    verb = _link(words, like)
    if any(word.form in NEGATIONS for word in words[max(0, verb) : like]):
        return "denied"
    if form_at(words, verb).startswith(("act", "talk", "treat")) or form_at(words, verb) in {
        "was",
        "be",
    }:
        return "reported"
    if form_at(words, verb).startswith(("seem", "sound", "look")):
        made = any(
            word.form.startswith(("make", "made", "making"))
            for word in words[max(0, verb - 3) : verb]
        )
        return "reported" if made else None
    return None if form_at(words, verb - 1) in {"it", ""} else _governed(words, verb)


def _complement(words: Sequence[Word], link: int) -> Stance | None:
    """The myth that..., he told his son that..., complaining about how..., not that..."""
    form, earlier = words[link].form, form_at(words, link - 1)
    if form == "that" and earlier in {"not", "n't"}:
        return "denied"
    opener = _segment_start(words, link) if earlier not in {",", "but"} else 0
    if earlier in COORDINATORS | {",", "but"}:
        # He says that men are loud and that women are kind.
        first = next((i for i in range(link - 1, -1, -1) if words[i].form == form), None)
        return _inherited(words, link + 1) if first is None else _complement(words, first)
    if form_at(words, _link(words, link)) in BE:
        return _equated(words, _link(words, link)) if form == "that" else None
    for position in range(link - 1, max(opener, link - 7) - 1, -1):
        near = words[position].form in frames.FACTS and position >= link - 2
        if near or words[position].form in frames.CLAUSE_TAKERS | frames.VIEWS | frames.MYTHS:
            if form != "that" and words[position].form in frames.SHOWING | {"explain", "explains"}:
                return None
            return _governed(words, position)
    return "reported" if form != "why" and link > opener else None


def _equated(words: Sequence[Word], copula: int) -> Stance | None:
    """The usual claim is that..., what he said was..., but not: the problem is that..."""
    for position in range(copula - 1, _segment_start(words, copula) - 1, -1):
        if words[position].form in frames.FACTS & wordset("fact truth reality problem reason"):
            return None
        if words[position].form in _REPORTING:
            return _governed(words, position)
    return None


def _labelled(words: Sequence[Word], mark: int) -> Stance | None:
    """Myth: women are weak. He said, women are weak. Senator Smith: women are weak."""
    opener = _segment_start(words, mark)
    label = [word.form for word in words[opener:mark]]
    if not label or (label[0] in {"as", "like"} and "i" in label) or label[-2:] == ["that", "said"]:
        return None
    if label[-1] in frames.SAYING - frames.VIEWS | frames.MYTHS or (
        label[-1] in OBJECT_PRONOUNS and len(label) > 1 and label[-2] in frames.SAYING
    ):
        verb = mark - 1 - (label[-1] in OBJECT_PRONOUNS)
        return _governed(words, verb) if verb > opener or words[mark].form != "," else None
    if words[mark].form != ":":
        return None
    if frames.MYTHS & set(label) or frames.SOURCES & set(label[-2:]):
        return "reported"
    is_name = all(word.text[:1].isupper() for word in words[opener:mark]) and len(label) <= 4
    own = INTERJECTIONS | frames.FACTS | frames.VIEWS | _HEADINGS
    return "reported" if is_name and not own & set(label) and not is_adverb(label[-1]) else None


_HEADINGS = wordset(
    """me tip lpt protip update note warning take confession rant lesson summary example rule
    question answer observation remember breaking also first second again source disclaimer"""
)


def _governed(words: Sequence[Word], index: int) -> Stance | None:
    """The stance that a verb, noun or adjective gives to the clause that it introduces."""
    form = form_at(words, index)
    if index < 0:
        return None
    opener = _governor_start(words, index)
    before = [word.form for word in words[opener:index]]
    negated = bool(NEGATIONS & set(before)) and not {"help", "only", "lie"} & set(before)
    if form in frames.DENYING:
        return "asserted" if negated or "hard" in before else "denied"
    if form in frames.MYTHS:
        return "reported"
    if form in frames.ASKING and not (form == "wonder" and negated):
        return "question"
    if form in frames.SUPPOSING or (form == "sure" and {"make", "making"} & set(before)):
        return "conditional"
    if form in frames.KNOWING:
        return "denied" if negated and form in {"see", "accept"} else None
    if form in frames.SHOWING:
        if negated:
            return "denied"
        return "reported" if frames.SOURCES & set(before) or "to" in before[-1:] else None
    if form in _REPORTING:
        if negated or frames.OBJECTIONS & set(before):
            return "denied"
        return "asserted" if _is_own_view(form, before) else "reported"
    if negated and form in {"true", "sure", "clear", "obvious", "convinced", "fact", "case"}:
        return "denied"
    return None


def _governor_start(words: Sequence[Word], index: int) -> int:
    """Where the governor's own clause starts, as near as words alone can tell."""
    position = index
    limit = max(_segment_start(words, index), index - 8)
    while position > limit:
        position -= 1
        form = words[position].form
        if form in wordset("i we you he she they who"):
            # Never have I said, nor do I think.
            inverted = form_at(words, position - 2) in NEGATIONS
            return (
                position - 2 if inverted and words[position - 1].form in AUXILIARIES else position
            )
        if form in {"because", "since", "when", "while"}:
            break
    return position


def _is_own_view(governor: str, before: Sequence[str]) -> bool:
    """I really think, I have to say, my theory is; but not: I used to think, I was told."""
    if governor in frames.HEARING and governor != "assume":
        return False
    if not before or all(is_adverb(form) or form in INTERJECTIONS for form in before):
        # With its subject left out: "Honestly think women are great".
        return governor in wordset("think swear feel guess bet reckon opinion theory thought")
    if "my" in before[-3:] and governor in frames.VIEWS:
        return governor not in frames.SAYING or before[-1] == "my"
    if not _FIRST_PERSON & {before[0], before[-1]} or before[0] == "my":
        return (
            before[-2:]
            in (["safe", "to"], ["fair", "to"], ["needless", "to"], ["have", "to"], ["got", "to"])
            or before[-1] == "gotta"
        )
    if {"used", "told", "taught", "raised", "led", "like", "supposed"} & {*before, governor}:
        return False
    if governor in {"thought", "believed", "assumed", "felt"}:
        return "always" in before or "'ve" in before or "have" in before
    linking = AUXILIARIES | MODALS | _OWN_LINKS
    return all(form in linking or is_adverb(form) for form in before[1:]) or before[-1] == "me"


_OWN_LINKS = wordset(
    """to been got gotta gonna going starting beginning started come came tend want wanna dare for
    one myself all both kind of the a an this get getting help but under reached and say agree"""
)


def _conditional(words: Sequence[Word], start: int) -> Stance | None:
    """If men are lazy and women are kind, ... If that is so, women are kind."""
    link = form_at(words, _link(words, start))
    for position in range(_scope_start(words, start), start):
        if words[position].form in {"if", "unless"}:
            idle = phrase_at(words, position, _IDLE_CONDITIONS) or form_at(words, position - 1) in {
                "even",
                "as",
            }
            opens = position == _segment_start(words, position) or link in COORDINATORS
            if not idle and (opens or _is_filler(words[position - 1].form)):
                return "conditional"
    return None


def _forms_from(words: Sequence[Word], start: int) -> str:
    return " ".join(word.form for word in words[start:])


def _retracted(passage: Passage, start: int) -> Stance | None:
    """Women are weak, said no one ever. Women are weak. That is a myth."""
    after = passage.after.lower().replace("’", "'")
    retracted = _RETRACTION.search(_forms_from(passage.words, start))
    return "denied" if retracted or _NEXT_SENTENCE_RETRACTS.match(after) else None


def _attributed(passage: Passage, start: int) -> Stance | None:
    """Women are weak, he said. According to him, women are weak. Women are supposedly weak."""
    words = passage.words
    opener = _scope_start(words, start)
    near = {word.form for word in words[max(opener, start - 4) : passage.index + 4]}
    attributed = (
        _HEARSAY & near
        or _ATTRIBUTION.search(_forms_from(words, start))
        or re.search(
            r"\baccording to (?!m[ey]\b)|\bin (?:his|her|their) (?:opinion|view|mind|eyes)",
            _forms_from(words[:start], opener),
        )
        or _INTRODUCTION.search(passage.before.lower())
    )
    return "reported" if attributed else None


def _inherited(words: Sequence[Word], start: int) -> Stance | None:
    """He says men are loud and women are kind: the second clause is his as well."""
    if form_at(words, _link(words, start)) not in COORDINATORS | wordset(
        ", because while whereas since as that how"
    ):
        return None
    for position in range(start - 2, _scope_start(words, start), -1):
        word = words[position]
        after_that = form_at(words, position - 1) in {"that", "how"} and word.form[0].isalpha()
        if word.mention or after_that or word.form in SUBJECT_PRONOUNS - {"i"}:
            if form_at(words, _link(words, position)) in COORDINATORS | {","}:
                continue
            stance = _frame(words, position)
            closed = any(later.form == "," for later in words[position:start])
            if stance in {"reported", "denied"} or (stance and not closed):
                return stance
    return None
