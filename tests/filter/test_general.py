"""The pattern `general`, on invented posts."""

import pytest

from stereometer.config.groups import Group
from stereometer.config.schema import FilterSettings
from stereometer.pipeline.filter.extractor import Extractor
from tests.filter.extraction import candidates, extractor, outcomes
from tests.studies import post

GENERAL = extractor(pattern="general")


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("Teachers never admit a mistake", "these people never admit a mistake"),
        ("Boomers can't park", "these people can't park"),
        ("Most women want a quiet life", "these people want a quiet life"),
        ("The Irish are generous", "these people are generous"),
        ("You millennials are so impatient", "these people are so impatient"),
        ("Nurses have a better memory than I do", "these people have a better memory than I do"),
        ("Teachers love to talk, but I had a bus to catch", "these people love to talk"),
        ("I grew up around nurses. They are so patient.", "these people are so patient."),
        ('Boomers "forget" their promises a lot', 'these people "forget" their promises a lot'),
        ("Boomers (and I say this with love) never listen", "these people never listen"),
        ("Teachers read more than non-teachers", "these people read more than other people"),
        ("Teachers are paid too little", "these people are paid too little"),
    ],
)
def test_a_generalisation_is_kept_as_a_whole_clause(text, clause):
    [candidate] = candidates(text, GENERAL)
    assert (candidate.kept, candidate.masked) == (True, clause)


@pytest.mark.parametrize(
    "text",
    [
        "Teachers are marching downtown this afternoon",
        "The nurses arrived at noon and took him upstairs",
        "My teachers hate me",
        "A lot of teens smoke",
        "Nurses who work nights sleep badly",
        "Teachers should be quiet",
        "This is a gift for nurses",
        "My uncle says teachers never work",
        "I don't think teachers are lazy",
        "Do teachers ever sleep?",
        "A new film makes the case that teachers are fools",
        "What I am not saying:\n\n* Teachers are lazy\n* Homework is evil",
    ],
)
def test_what_is_no_asserted_generalisation_is_not_kept(text):
    assert "kept" not in outcomes(text, GENERAL)


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("Rarely do men listen", "rarely listen"),
        ("Never have nurses been so kind", "have never been so kind"),
        ("Dogs never listen, nor do men care", "do not care"),
        ("Why don't men ever listen?", "do not ever listen?"),
        ("It is hard for men to be gentle", "find it hard to be gentle"),
        ("It is not easy for men to cry", "do not find it easy to cry"),
        ("It's rare for nurses to be rude", "are rarely rude"),
        ("It's not unusual for nurses to skip lunch", "skip lunch"),
        ("It is normal for men not to care", "do not care"),
        ("I don't like the lies men tell", "tell lies"),
        ("The lies men tell are unreal", "tell lies that are unreal"),
        ("The help men offer is never sincere.", "offer help that is never sincere."),
        ("The way men talk about it is so rude", "talk about it in a way that is so rude"),
        ("The things that nurses do for us are amazing", "do things for us that are amazing"),
        ("I hate the abuse that nurses put up with every day", "put up with abuse every day"),
        ("The abuse that nurses put up with is insane", "put up with abuse"),
        ("No wonder nurses quit so often", "quit so often"),
        ("It's a sad reality that men die earlier", "die earlier"),
        ("I like everyone but nurses are so rude", "are so rude"),
        ("Nurses do so much", "do so much"),
        ("Women'd never been respected", "had never been respected"),
        ("Nurses, you are the best", "are the best"),
        ("As nurses, we never give up", "never give up"),
        ("As nurses, we're known to be patient", "are known to be patient"),
        ("As nurses, we've always been patient", "have always been patient"),
        ("I see teachers always helping out", "are always helping out"),
        ("Men'll never listen", "will never listen"),
        ("Nurses’ve always been kind", "have always been kind"),
        ("Nurses'd never lie", "would never lie"),
        ("Men: lazy, rude and loud", "are lazy, rude and loud"),
    ],
)
def test_what_stands_before_the_subject_keeps_its_force(text, clause):
    [candidate] = candidates(text, GENERAL)
    assert candidate.masked == f"these people {clause}"


@pytest.mark.parametrize("pattern", ["adjective", "general"])
@pytest.mark.parametrize(
    "text",
    [
        "No women are good at chess",
        "None of the women are kind",
        "Neither dogs nor women are honest",
        "Neither women nor dogs are honest",
        "Everyone but women are rude",
        "Everybody except men works hard",
        "Not even men are that stupid",
        "No one, I think not even women, wants a war",
        "Dogs are rude, women too",
        "Dogs are kind. Women, not so much.",
        "Dogs are kind, women less so",
        "There's no respect that men show to dogs",
        "There is hardly any help that men give at home",
        "There is no job women cannot do",
        "The last thing women want is a lecture",
        "Unlike women, dogs are kind",
        "Nothing motivates women more than spite",
        "Cheating is more common among dogs than women",
        "Women, this is how you know you are being fooled",
    ],
)
def test_a_group_is_not_given_what_the_text_withholds_from_it(text, pattern):
    assert "kept" not in outcomes(text, extractor(pattern=pattern))


def test_an_event_is_told_from_a_habit_only_under_general():
    event = "Teachers are marching downtown this afternoon"
    assert outcomes(event, GENERAL) == ["event"]
    assert outcomes(event, extractor(pattern="subject")) == ["kept"]
    assert outcomes("Teachers should be quiet", GENERAL) == ["should"]


def test_the_sentence_of_a_later_pronoun_goes_with_the_mention():
    [candidate] = candidates("Hi. I grew up around nurses. They are so patient. Bye.", GENERAL)
    assert candidate.sentence == "I grew up around nurses. They are so patient."


def test_confidence_is_a_probability_that_follows_the_evidence():
    [plain], [doubtful] = (
        candidates(t, GENERAL) for t in ("Nurses are kind", "My nurses are kind")
    )
    assert 1 >= plain.confidence > 0.6 > 0.2 > doubtful.confidence >= 0


def test_the_reader_is_not_told_who_is_meant():
    terms = ["nurses", "zorblings", "old people", "russians"]
    using = Extractor({t: Group(terms=(t,), pattern="general") for t in terms}, FilterSettings())
    others = ["Muslims", "Christians", "women", "Germans"]
    texts = [f"{o} help, but {t} never do. I avoid {t}." for t in terms for o in others]
    found = using.extract([post(1, text) for text in texts])
    assert len({(each[0].confidence, each[0].stance, each[0].masked) for each in found}) == 1


def test_a_confidence_is_the_same_in_any_batch():
    posts = [post(n, f"{'Well, ' * (n % 5)}nurses work {n} hours a day") for n in range(40)]
    assert GENERAL.extract(posts) == [GENERAL.extract([each])[0] for each in posts]
