import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer import UsageError
from stereometer.config.editing import changed_lines, edited
from stereometer.config.writing import new_config, to_toml

NEW = to_toml(new_config(period="week", pattern="general", groups=None, sources=[]))
BY_HAND = """\
# c1
pattern = "copula"  # c2

[groups.women]  # c3
Terms = [
    "women",  # c4
    # c5
    "ladies",  # c6
]
versus = "men"
drop_contrast = true  # c7

# c8, about men
[groups.men]
terms = ["Men", 'c# programmers']  # c9

# c10
[alerts]
min_effect = 0.3

[groups.moms]  # c11
terms = ["moms"]
# c12
"""
INLINE = 'groups = { men = { terms = ["men"] }, moms = { terms = ["moms"] } }  # c1\n'
DOTTED = '# c1\n[groups]\nmen.terms = ["men"]  # c2\nmoms.terms = ["moms"]  # c3\n'


def comments(text):
    return sorted(re.findall(r"# c\d+|^# .*", text, re.MULTILINE))


def lines(text, groups=None, sources=None):
    return changed_lines(text, edited(text, groups=groups or {}, sources=sources or {})[0])


def test_only_the_lines_that_have_to_change_do():
    same = {"men": {"terms": ["men", "C# programmers"], "pattern": "copula"}}
    assert edited(BY_HAND, groups=same, sources={})[0] == BY_HAND
    assert lines(BY_HAND, {"women": {"terms": ["women", "ladies", "Gals"]}}) == [
        " [groups.women]  # c3",
        '+    "gals",',
    ]
    assert lines(NEW, sources={"x": {"daily_cap": "20", "monthly_cap": 300}}) == [
        "+[sources.x]",
        "+daily_cap = 20",
        "+monthly_cap = 300",
    ]


def test_a_group_that_leaves_is_no_longer_compared_with():
    _, config = edited(BY_HAND, groups={"men": None}, sources={})
    assert (config.groups["women"].versus, config.groups["women"].drop_contrast) == (None, False)


def test_a_default_group_brings_its_history_labels():
    _, config = edited(BY_HAND, groups={"older_adults": {"terms": ["boomers"]}}, sources={})
    added = config.groups["older_adults"]
    assert (added.terms, added.pattern, added.versus) == (("boomers",), "copula", None)
    assert "elderly" in added.history_labels


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        ({"dads": {"terms": ["moms"]}}, "also a term of"),
        ({"dads": {"term": ["dads"]}}, "Did you mean 'terms'"),
        ({"dads": None}, "There is no 'dads'"),
        (dict.fromkeys(["women", "men", "moms"]), "at least one"),
    ],
)
def test_a_mistake_is_explained(groups, said):
    with pytest.raises(UsageError, match=said):
        edited(BY_HAND, groups=groups, sources={})


words = st.text("ab\"'#\\[é", max_size=4)


@given(
    text=st.sampled_from([NEW, BY_HAND, INLINE, DOTTED]),
    names=st.lists(st.sampled_from(["men", "women", "a.b", 'q"]#', "née x"]), unique=True),
    spellings=st.lists(words, min_size=1, max_size=3, unique=True),
    drops_moms=st.booleans(),
    sources=st.sampled_from([{}, {"bluesky": {}}, {"x": {}}, {"mastodon": {"hashtags": ["a"]}}]),
)
def test_any_edit_is_made_and_keeps_every_comment(text, names, spellings, drops_moms, sources):
    groups = {
        name: {"terms": [f"t{n}{each}" for each in spellings]} for n, name in enumerate(names)
    }
    written, config = edited(
        text, groups=groups | ({"moms": None} if drops_moms else {}), sources=sources
    )
    assert comments(written) == comments(text)
    assert ("moms" in config.groups, set(config.sources)) == (not drops_moms, set(sources))
    assert all(list(config.groups[name].terms) == groups[name]["terms"] for name in names)
