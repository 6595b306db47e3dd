import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.pipeline.pseudonyms import author_pseudonym, pseudonymise_post
from tests.studies import post


def scrubbed(text):
    return pseudonymise_post(post(1, text), b"key").text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@ann_b nurses are kind", "@user nurses are kind"),
        (".@ann nurses are kind", ".@user nurses are kind"),
        ("thanks @ann.bsky.social.", "thanks @user."),
        ("hi @ann@example.social, hi", "hi @user, hi"),
        ("write to ann.b@example.org", "write to @user"),
        ("ask /u/Ann-B or u/bob", "ask @user or @user"),
        ("see [this](https://x.com/ann/status/1).", "see [this](https://link)."),
        ("see HTTP://X.COM/ann, ok", "see https://link, ok"),
        ("bsky.app/profile/ann... wow", "https://link... wow"),
        ("nurses and/or you/them are kind @ work", "nurses and/or you/them are kind @ work"),
    ],
)
def test_accounts_leave_the_text(text, expected):
    assert scrubbed(text) == expected


@given(st.text(st.sampled_from([*"@/.u: ab\n", "\ud83d", "é", "\0"])))
def test_any_text_can_be_stored(text):
    assert scrubbed(text).encode().decode() == scrubbed(text)


def test_a_pseudonym_depends_on_the_key_and_not_on_spelling():
    assert author_pseudonym("@Ann ", b"one") == author_pseudonym("ann", b"one")
    assert author_pseudonym("ann", b"one") != author_pseudonym("ann", b"two")
