"""What the words that introduce a clause do to it: I think..., he says..., the myth that...

A rule answers with a stance, or with nothing if the words leave the stance open.
"""

from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.lexicon import (
    ASIDES,
    AUXILIARIES,
    BE,
    BREAKS,
    COORDINATORS,
    INTERJECTIONS,
    NEGATIONS,
    OBJECT_PRONOUNS,
    PAUSE,
    POSSESSIVES,
    QUOTES,
    is_adverb,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, phrase_before
from stereometer.records import Stance

_CONDITIONS = wordset("if unless whether")
_ALTERNATIVES = phrases("whether or not")
_SITUATIONS = wordset("when whenever until till once before where wherever")
_SUPPOSITIONS = phrases("as long as, so long as, in case, so that, in which, 's say")
# These look like a negation or a report, and only add force.
_EMPHATICS = phrases(
    """not to mention, agree more, n't help but think, n't help but feel, n't help thinking,
    no wonder, needless to say, have to say, got to say, gotta say, must say, dare i say, taught me,
    taught us, convinced me, goes without saying, just saying, that said, being said,
    let me tell you, no secret, no surprise, no coincidence, no question, no lie, not a myth,
    me thinking, me thinking about, i keep saying, i keep saying it, say it again, believe me,
    say what you will, whatever they want, what they want, hate to say, hate to say it,
    sorry to say, no idea how, goes to show, go to show, that is to say, n't believe how,
    in the same way, not my fault, tell me why, when i say, when i tell you"""
)
# These assert, unless they are negated.
_ENDORSEMENTS = phrases("safe to say, fair to say, safe to assume, true to say")
_DISMISSALS = phrases(
    """no way, no sense, fail to see, struggle to see, so much for, n't follow, not follow,
    far from true"""
)
_QUOTATIVES = phrases(
    """he goes, she goes, he 's like, she 's like, they are like, was like, were like,
    has it, word is, on the street is, story goes, but sure"""
)
_CHALLENGES = phrases("true or false, agree or disagree, do you mean, yes or no")
_SPEAKERS = wordset("i we you he she they who")
_ONLY_WHEN_OWN = wordset("think swear feel guess bet reckon agree agreed opinion theory note found")
# What may stand between "I" and a verb that still gives the writer's own view.
_OWN_LINKS = AUXILIARIES | wordset(
    """to been got gotta gonna going starting beginning started come came tend want wanna dare for
    one myself all both kind of the a an this get getting under reached and say agree think like"""
)
# After "not", these grant what follows.
_NOT_ONLY = wordset("just only merely")
_GOVERNOR_REACH = 7


def link_index(words: Sequence[Word], start: int) -> int:
    """The word that joins a clause to what precedes it, past adverbs and asides; or -1."""
    while True:
        form = form_at(words, start - 1)
        aside = phrase_before(words, start, ASIDES)
        opening = segment_start(words, start - 1) - 1 if form == "," else -1
        if aside and words[start - aside].form not in {"i", "it"}:
            start -= aside
        elif form in QUOTES or _is_padding(form):
            start -= 1
        elif form_at(words, opening) == "," and _is_parenthetical(words, opening + 1, start - 1):
            # She told me, honestly, women are weak.
            start = opening + 1
        elif opening > 0 and forms(words, opening - 1, opening + 1) == ["that", ","]:
            # He says that, sad as it is, women are weak.
            start = opening
        else:
            return start - 1


def _is_padding(form: str) -> bool:
    is_filler = is_adverb(form) or form in {"ugh", "well", "oh", "omg", "wow", "yes", "yeah", "um"}
    return is_filler and form not in NEGATIONS | {"now", "though"}


def _is_parenthetical(words: Sequence[Word], start: int, end: int) -> bool:
    inside = forms(words, start, end)
    is_aside = phrase_before(words, end, ASIDES) == len(inside) and inside[:1] != ["i"]
    return is_aside or inside[-2:] == ["i", "quote"] or all(map(_is_padding, inside))


def segment_start(words: Sequence[Word], index: int) -> int:
    while index > 0 and words[index - 1].form not in BREAKS and words[index - 1].form != "but":
        index -= 1
    return index


def frame(words: Sequence[Word], start: int) -> Stance | None:
    link = link_index(words, start)
    form, earlier = form_at(words, link), form_at(words, link - 1)
    if _ends_at(words, link, _EMPHATICS):
        return "asserted"
    if _ends_at(words, link, _ENDORSEMENTS):
        negated = NEGATIONS.intersection(forms(words, segment_start(words, link), link))
        return "denied" if negated else "asserted"
    if _ends_at(words, link, _DISMISSALS):
        return "denied"
    if _ends_at(words, link, _QUOTATIVES):
        return "reported"
    if _ends_at(words, link, _CHALLENGES):
        return "question"
    if form == "like" or (earlier, form) in {("as", "if"), ("as", "though")}:
        return _likened(words, link - (form != "like"))
    if phrase_before(words, link + 1, _ALTERNATIVES):
        return "conditional" if link == 2 else "question"
    if form in _CONDITIONS:
        asks = earlier in frames.ASKING | frames.KNOWING | {"sure"} or form == "whether"
        return "question" if asks else "conditional"
    if form in _SITUATIONS or phrase_before(words, link + 1, _SUPPOSITIONS):
        return "conditional"
    if form in {"because", "that"} and form_at(words, link_index(words, link)) in {"not", "n't"}:
        return None if earlier in _NOT_ONLY else "denied"
    if form == "because" and form_at(words, link_index(words, link)) in {"said", "says"}:
        return governed(words, link_index(words, link))
    if form == "how" and _is_fronted(words[start]):
        return _exclaimed(words, link)
    if form in {"that", "how", "why"}:
        return _complement(words, link)
    if form in {":", ",", PAUSE}:
        return _announced(words, link)
    if form in BE:
        return _equated(words, link)
    return governed(words, telling_verb(words, link))


def _is_fronted(first: Word) -> bool:
    """A clause with its adjective in front starts at that adjective, or at its degree."""
    return first.tag.startswith(("JJ", "RB", "VBN", "VBG")) and not first.mention


def _exclaimed(words: Sequence[Word], how: int) -> Stance | None:
    """I can't get over how kind nurses are; but: he goes on about how rude they are."""
    stance = _complement(words, how)
    before = forms(words, segment_start(words, how), how)
    if frames.SECOND_HAND.union({"hearing"}).intersection(before):
        return stance
    is_own = form_at(words, _clause_start(words, how)) in {"i", "we", "it"}
    is_voiced = "about" in before or (frames.SAYING | frames.VIEWS).intersection(before)
    is_unsaid = NEGATIONS.intersection(before)
    return None if stance != "question" and (is_own or is_unsaid or not is_voiced) else stance


def _ends_at(words: Sequence[Word], link: int, idioms: Sequence[tuple[str, ...]]) -> bool:
    """Whether one of the idioms ends with the link, or just before a link that may follow it."""
    may_follow = form_at(words, link) in {"that", "how", ",", ":", PAUSE}
    ends = (link + 1, link) if may_follow else (link + 1,)
    return any(phrase_before(words, end, idioms) for end in ends)


def telling_verb(words: Sequence[Word], last: int) -> int:
    """The verb's index, past its object if it has one: told my sister, pointed out."""
    if form_at(words, last) in OBJECT_PRONOUNS | {"out"}:
        return last - (form_at(words, last - 1) in frames.CLAUSE_TAKERS)
    has_object = form_at(words, last - 1) in POSSESSIVES | {"the", "a"}
    return last - 2 if has_object and form_at(words, last - 2) in frames.TELLING else last


def _likened(words: Sequence[Word], like: int) -> Stance | None:
    """I feel like..., it's not like..., they act as if..., you make it sound like..."""
    verb = link_index(words, like)
    form = form_at(words, verb)
    if form in NEGATIONS:
        return "denied"
    if form.startswith(("act", "talk", "treat", "behav")) or form in {"be", "something"}:
        return "reported"
    if form.startswith(("seem", "sound", "look")):
        before = forms(words, verb - 3, verb)
        if NEGATIONS.intersection(before):
            return "denied"
        return "reported" if any(f.startswith(("mak", "made")) for f in before) else None
    if form in frames.GOVERNORS:
        return None if form_at(words, verb - 1) in {"it", ""} else governed(words, verb)
    # As if women are weak!
    return "denied" if words[like].form == "as" and form not in BE else None


def _complement(words: Sequence[Word], link: int) -> Stance | None:
    """The myth that..., he told his son that..., complaining about how..."""
    form, joined = words[link].form, link_index(words, link)
    if form_at(words, joined) in COORDINATORS | {",", ";", "but"}:
        # He says that men are loud and that women are kind.
        earlier = [i for i in range(joined) if words[i].form == form]
        earlier = earlier or [i for i in range(joined) if words[i].form == "how"]
        if earlier:
            return _complement(words, earlier[-1])
        # A list of views whose start is out of sight: ...; that men are loud; that women are kind.
        is_listed = form == "that" and words[joined].form in {",", ";"}
        is_known = form_at(words, joined - 1) in frames.GOVERNORS | frames.FACTS
        return "reported" if is_listed and not is_known else governed(words, joined - 1)
    if (form_at(words, joined), form) == ("like", "how"):
        # An example of what is said.
        return "reported" if form_at(words, joined - 1) != "i" else None
    if form_at(words, joined) in BE:
        return _equated(words, joined) if form == "that" else None
    if form == "that" and form_at(words, joined) in frames.URGENT:
        return "conditional"
    opener = segment_start(words, link)
    for position in range(link - 1, max(opener, link - _GOVERNOR_REACH) - 1, -1):
        near = words[position].form in frames.FACTS and position >= link - 3
        if near or words[position].form in frames.GOVERNORS:
            # "Explain why" and "I don't see why" both take the clause as given.
            granted = form == "why" and words[position].form not in frames.SAYING | frames.ASKING
            return None if granted else governed(words, position)
    # It happens so often that women are wary.
    is_result = "so" in forms(words, max(opener + 1, link - 4), link)
    # It amazes me that nurses are so calm.
    subject = _clause_start(words, link)
    is_given = form_at(words, subject) == "it"
    # I am amazed at how calm nurses are.
    is_felt = form_at(words, subject) in {"i", "we"} and form_at(words, subject + 1) in BE
    is_open = form == "why" or is_felt or (form == "that" and (is_result or is_given))
    return None if is_open or joined < opener else "reported"


def _equated(words: Sequence[Word], copula: int) -> Stance | None:
    """The usual claim is that..., what he said was..., but not: the problem is that..."""
    opener = segment_start(words, copula - (form_at(words, copula - 1) in {",", ")"}))
    if form_at(words, copula - 1) in {",", ")"} and opener:
        # That was an aside, and the subject stands before it.
        opener = segment_start(words, opener - 1)
    for position in range(copula - 1, opener - 1, -1):
        form = words[position].form
        # If this year taught us anything, it's that...
        if form in {"fact", "truth", "reality", "problem", "reason", "point", "it"}:
            break
        if form in frames.SAYING | frames.VIEWS | frames.MYTHS:
            return governed(words, position)
    # His excuse is that...
    is_theirs = form_at(words, copula - 2) in POSSESSIVES - {"my", "our", "its"}
    return "reported" if is_theirs and form_at(words, copula - 1) not in frames.FACTS else None


def _announced(words: Sequence[Word], mark: int) -> Stance | None:
    """Myth: women are weak. He told me, women are weak. As the saying goes, women are weak."""
    opener = segment_start(words, mark)
    last = mark - 1 - (form_at(words, mark - 1) in OBJECT_PRONOUNS | {"goes", "like"})
    form = form_at(words, last)
    if words[mark].form == ":" and frames.MYTHS.intersection(forms(words, opener, mark)):
        return "reported"
    # Agreed, women are weak. Stop whining, women are weak.
    is_label = words[mark].form != ":" and (last == opener or form_at(words, last - 1) == "stop")
    if last < opener or is_label or form not in frames.SAYING | frames.VIEWS:
        return None
    # Unpopular opinion: women are weak. Whatever you say, women are weak.
    label = set(forms(words, opener, mark))
    is_heading = form in frames.VIEWS and len(label) <= 2 and not label & POSSESSIVES
    is_own = label & {"what", "whatever", "my", "contrary", "despite"} or is_heading
    return None if is_own else governed(words, last)


def governed(words: Sequence[Word], index: int) -> Stance | None:
    """The stance that a verb, noun or adjective gives to the clause that it introduces."""
    form = form_at(words, index)
    if form not in frames.GOVERNORS and form not in frames.FACTS:
        return None
    opener = _clause_start(words, index)
    stance = _governor_stance(form, forms(words, opener, index))
    if stance in {None, "asserted"} and form_at(words, opener) in _SPEAKERS:
        # He thinks I believe women are weak.
        return frame(words, opener) or stance
    return stance


def _clause_start(words: Sequence[Word], governor: int) -> int:
    """Where the governor's own clause starts, as near as words alone can tell."""
    limit = max(segment_start(words, governor), governor - _GOVERNOR_REACH - 1)
    for position in range(governor - 1, limit - 1, -1):
        form = words[position].form
        if form in _SPEAKERS:
            # Never have I said. How dare you say.
            # By no means am I saying.
            if "no" in forms(words, position - 3, position - 2) and words[position - 1].form in BE:
                return position - 3
            fronted = forms(words, position - 2, position)
            inverted = len(fronted) == 2 and fronted[0] in NEGATIONS and fronted[1] in AUXILIARIES
            return position - 2 if inverted or "dare" in fronted[1:] else position
        if form in {"because", "since", "when", "while"}:
            return position + 1
    return limit


def _governor_stance(form: str, before: Sequence[str]) -> Stance | None:
    negated = bool(NEGATIONS.intersection(before)) and not {"only", "lie"}.intersection(before)
    objected = negated or bool(frames.OBJECTIONS.intersection(before))
    if form in frames.DENYING:
        return "asserted" if objected else "denied"
    if form in frames.MYTHS:
        is_verdict = {"it", "its"}.intersection(before) and BE.union({"its"}).intersection(before)
        return "denied" if is_verdict else "reported"
    if form in frames.ASKING:
        return "question"
    if form in frames.SUPPOSING or (form == "sure" and {"make", "making"}.intersection(before)):
        if objected and form.startswith("pretend"):
            return "denied"
        return "asserted" if (form, *before) == ("suppose", "i") else "conditional"
    if form == "assume" and (not before or "let" in before):
        return "conditional"
    if form in frames.KNOWING:
        return _known(form, before, negated=negated)
    if form in frames.SHOWING:
        if {"would", "'d", "could"}.intersection(before[-2:]) and not form.startswith(
            ("seem", "app")
        ):
            return "conditional"
        # He tried to prove that women are weak.
        return "denied" if negated else "reported" if "to" in before[-1:] else None
    if form in frames.SAYING | frames.VIEWS:
        if objected:
            return "denied"
        is_finding = form in frames.FINDING and frames.EVIDENCE.intersection(before)
        return "asserted" if is_finding or _is_own_view(form, before) else "reported"
    doubted = negated and form in {"true", "sure", "clear", "certain", "fact", "case"}
    is_held = form in {"sure", "certain"} and {"he", "she", "they"}.intersection(before)
    return "denied" if doubted else "reported" if is_held else None


def _known(form: str, before: Sequence[str], *, negated: bool) -> Stance | None:
    """We all know..., people forget...; but: he admits..., I don't accept..."""
    subject = before[0] if before else ""
    if negated and subject == "i" and form in {"see", "accept", "know"} and "did" not in before:
        return "denied"
    if subject in {"i", "we"}:
        return "asserted"
    concedes = form in frames.CONCEDING and form.endswith(("s", "ed"))
    return "reported" if concedes or subject in {"he", "she"} else None


def _is_own_view(governor: str, before: Sequence[str]) -> bool:
    """I really think, my theory is; but not: I used to think, I was told, you think."""
    before = [form for form in before if not (is_adverb(form) or form in INTERJECTIONS)]
    if not before or before == ["and"]:
        # With its subject left out: "Honestly think women are great".
        return governor in _ONLY_WHEN_OWN
    if "my" in before[-2:] and governor in frames.VIEWS:
        return governor not in frames.SAYING or before[-1] == "my"
    if governor in frames.SECOND_HAND and before[-1] != "i":
        return False
    if governor in {"hear", "heard", "read", "assumed"}:
        return False
    if governor in {"thought", "believed"} and not {"'ve", "have"}.intersection(before):
        return False
    if before[0] == "we":
        # "We say" and "we assume" are what society does.
        is_plain = _OWN_LINKS.issuperset(before[1:]) and "like" not in before
        return is_plain and governor in {"think", "believe", "agree", "feel"}
    if before[-1] == "me":
        return before[-2:-1] in (["makes"], ["made"], ["let"])
    return before[0] == "i" and _OWN_LINKS.issuperset(before[1:])
