"""What every table that a study gives out means, column by column."""

from stereometer.records.axes import AXES

_PERIOD = {"period": "A UTC day, ISO week, month, quarter or year, such as 2013-W20; or all."}
_SOURCE = {"source": "The platform or archive that the posts came from."}
_GROUP = {"group": "The group's name in study.toml."}
_INSTRUMENT = {"instrument": "The id of the instrument that made the scores; see `instruments`."}
_SERIES = _PERIOD | _SOURCE | _INSTRUMENT | _GROUP
_TERM = {"term": "One of the group's terms, or empty for the whole group."}
_AXIS = {"axis": f"{' or '.join(AXES)}."}
_STANCE = {"stance": "asserted, reported, denied, question or conditional."}
_COUNTED = {"counted": "Whether it is a statement with a stance and aspect that the study counts."}
_MEAN = _AXIS | {
    "mean": "From -1 to 1: scores averaged within each voice, then across voices.",
    "low": "The lower end of the mean's 95% interval; empty with a single voice.",
    "high": "The upper end of that interval.",
    "voices": "Authors, sets of copied posts, and posts with no author, each counted once.",
    "statements": "The statements that those voices made.",
}
_FACETS = (
    "trait, appearance or circumstance (asserted statements of that aspect), or disputed "
    "(reported or denied statements)"
)
_CHANGE_INTERVAL = {
    "low": "The lower end of the change's interval.",
    "high": "The upper end of that interval.",
}

# What a row of each table is.
ROWS = {
    "statements": "A statement, of any stance.",
    "estimates": "The mean of counted statements on one axis, for a group or term in a period.",
    "quadrants": "The voices in one quadrant of the plane, for a group or term in a period.",
    "facets": "The mean of one kind of statement, counted or not, for a group in a period.",
    "clusters": "A cluster of voices on the plane, for a group or term in a period.",
    "phrases": "A phrase that several voices used of a group in a period.",
    "alerts": "A move of a group's scores, a copy campaign, or a source in trouble.",
    "shift_tests": "The test of one closed period for a shift, whether or not it found one.",
    "funnel": "The candidates that met the same fate, for a group in a period.",
    "gaps": "A time in which a live source was not read.",
    "inputs": "An archive that was replayed.",
    "instruments": "One part of an instrument.",
    "mac": "The association of a word with a group in one period of historical embeddings.",
    "validation": "One measure from the latest check of the instruments in use against coders.",
    "corrections": "A person's change to one statement. Its reason may be personal.",
    "adjusted": "A group's mean on one axis, adjusted for the instrument's error by a sample.",
}

# The columns that a table gains once any of its rows has been corrected.
IF_CORRECTED = {
    "statements": {"correction": "The number of the correction that changed it, if one did."},
    "estimates": {
        "corrections": "How many statements of this group or term and period were corrected.",
        "uncorrected_mean": "The mean without those corrections.",
        "uncorrected_voices": "The voices that it rests on.",
    },
}

CODEBOOK: dict[str, dict[str, str]] = {
    "statements": {
        "post_id": "The post's id. One that is an address, and so names its author, is hashed.",
        "created_at": "When the post was made, in UTC. Empty in a study without time.",
        **_SOURCE,
        **_INSTRUMENT,
        **_GROUP,
        "term": "The term that named the group.",
        "masked": 'The clause that was scored, with "these people" in place of the group.',
        **_STANCE,
        "aspect": "trait, appearance or circumstance.",
        **_COUNTED,
        **{name: "From -1 ({}) to 1 ({}).".format(*axis.poles) for name, axis in AXES.items()},
        **_PERIOD,
        "confidence": "From 0 to 1: the reader's probability that this is a statement and has this "
        "stance, calibrated for asserted ones. Empty if an earlier release measured it.",
    },
    "estimates": {
        **_SERIES,
        **_TERM,
        **_MEAN,
        "sd": "The standard deviation between voices.",
        "kurtosis": "Of the voices: 3 for a bell curve, 1 for two equal camps; empty if all agree.",
        "anonymous": "The share of posts with no author. The higher, the more the interval may "
        "be too narrow.",
        "effective_voices": "This many independent voices would give as sure a mean. It is below "
        "`voices` if some share a thread.",
    },
    "quadrants": {
        **_SERIES,
        **_TERM,
        "quadrant": "warm-competent, warm-incompetent, cold-competent or cold-incompetent.",
        "voices": "The voices whose mean lies in it.",
        "share": "Their share of all voices, from 0 to 1.",
        "low": "The lower end of the share's 95% interval (Wilson's, allowing for threads).",
        "high": "The upper end of that interval.",
    },
    "facets": {**_SERIES, "facet": f"{_FACETS}.", **_MEAN},
    "clusters": {
        **_SERIES,
        **_TERM,
        "since": "The first period that was clustered. It is before `period` if voices were few.",
        "cluster": "Its number in this period, from 1, the largest first.",
        "size": "Its voices.",
        "share": "Their share of all voices, clustered or not.",
        **{axis: f"The {axis} of its centre." for axis in AXES},
        "radius": "The root mean square distance of its voices from the centre.",
        "words": "The words that mark it most, by pointwise mutual information.",
        "theme": "A number that stays with it from period to period.",
        "status": "first (nothing earlier to compare with), new, growing, steady or shrinking.",
        "unclustered": "The share of voices that are in no cluster.",
    },
    "phrases": {
        **_SERIES,
        "facet": f"counted (counted statements), {_FACETS}.",
        "phrase": "The shared words.",
        "voices": "The voices that used it.",
        **{axis: f"The mean {axis} of its uses." for axis in AXES},
    },
    "alerts": {
        **_SERIES,
        "kind": "shift, spike, thread, mix, season, campaign or source. Columns that do not apply "
        "to a kind are empty.",
        **_AXIS,
        "change": "Of the mean or, for a split, of the standard deviation between voices.",
        **_CHANGE_INTERVAL,
        "shape": "jump, drift or split.",
        "effect": "The change, in the baseline's standard deviations between voices.",
        "before": "The value in the baseline.",
        "after": "The value from `since` to `period`.",
        "since": "The first of the periods that the alert rests on.",
        "voices": "The voices in those periods.",
        "accounts": "The accounts that pasted a campaign's text.",
        "summary": "The alert in a sentence.",
        "explanation": "What lies behind it.",
        "words_up": "Words that became more common.",
        "words_down": "Words that became less common.",
        "event": "Alerts with the same event are sent as one message.",
    },
    "shift_tests": {
        **_SERIES,
        **_AXIS,
        "status": "steady, continuing (an earlier move), returned (from one), or the kind of alert "
        "raised: shift, spike, thread, mix or season. If it was not tested, few_voices, "
        "short_baseline or gap.",
        "voices": "The voices in the period.",
        "baseline_periods": "The earlier periods that it was compared with.",
        "baseline": "Their mean, plus `season`.",
        "change": "The mean from `since` to `period`, minus the baseline.",
        **_CHANGE_INTERVAL,
        "smallest": "The least jump that had an 80% chance of raising an alert.",
        "pooled_periods": "The periods tested together. It is 1 unless this one was thin.",
        "since": "The first of them.",
        "set_aside": "The voices of one unusually large thread, which the test left out.",
        "season": "What the time of year adds to the baseline; empty in the first year.",
    },
    "funnel": {
        **_SOURCE,
        **_PERIOD,
        **_GROUP,
        **_STANCE,
        "aspect": "trait, appearance or circumstance; empty unless they are statements.",
        "reason": "Why the filter did not keep them; empty if it did.",
        "is_statement": "Whether they are about the whole group and fit its pattern.",
        **_COUNTED,
        "candidates": "How many there were. A candidate is a place where a post may say "
        "something of a group.",
    },
    "gaps": {
        **_SOURCE,
        "reason": "outage, silent, budget, refused or missed.",
        "started_at": "When it began, in UTC.",
        "ended_at": "When it ended; empty while it lasts.",
        "detail": "What happened, in words.",
        "filled": "Whether its posts were fetched afterwards, so that the data has no hole.",
    },
    "inputs": {
        "name": "The file's name, without its folder.",
        "sha256": "The SHA-256 checksum of the file.",
        "bytes": "Its size.",
        "source": "The sources that its posts were stored under.",
        "format": "The formats found in it.",
        "posts": "The posts found in it, reposts and duplicates included.",
        "reposts": "How many of those were reposts, which are never scored.",
        "deletions": "The deletions found in it.",
        "bad_lines": "The records that could not be read.",
        "partial": "Whether the file is cut short or damaged.",
        "complete": "Whether its replay ran to the end.",
        "first": "The time of its earliest post, in UTC.",
        "last": "The time of its latest post, in UTC.",
    },
    "instruments": {
        "instrument": "A digest of the group's name and all the parts.",
        **_GROUP,
        "part": "parser, rules, reader (the model that judges a mention), names (the fixed list of "
        "names that are hidden from the models), scorer, stances, aspects, terms, pattern or "
        "contrast.",
        "value": "That part's version, checksum or setting.",
    },
    "mac": {
        "corpus": "The name of the series of embeddings.",
        "period": "Its period, such as the decade 1800.",
        **_GROUP,
        "word": "The word.",
        "mac": "The mean cosine between the word and the group's labels: raw, not relative to "
        "another group.",
        "trait": "Whether the word is on the list of traits.",
        "labels": "How many of the group's labels have a vector in that period.",
        "covered": "Whether those labels are enough for the analyses.",
    },
    "validation": {
        "measure": "What was measured, in words.",
        "value": "The estimate.",
        "low": "The lower end of its 95% interval.",
        "high": "The upper end of that interval.",
        "n": "The coded sentences that it rests on.",
        "coders": "How many coders took part.",
        "groups": "The groups that the sample was drawn from.",
        "instruments": "The ids of the instruments that were tested.",
        "seed": "The seed that drew the sample.",
    },
    "adjusted": {
        **_SERIES,
        "period": "all, or the period or range that was asked for.",
        **_AXIS,
        "among": "kept: of the sentences that the filter kept. mentions: of all that name the "
        "group, so that what the filter missed is allowed for too.",
        "mean": "The mean over voices that coders would get from all those sentences. Empty if "
        "too few of them were coded.",
        "low": "The lower end of its 95% interval.",
        "high": "The upper end of that interval.",
        "instrument_mean": "The instrument's mean of the same posts, without any corrections.",
        "voices": "The voices that the instrument's mean rests on.",
        "coded": "How many of those sentences were coded.",
        "confirmed": "Of those, how many coders would count, with ties.",
    },
    "corrections": {
        "correction": "Its number.",
        "status": "in_force, replaced (by a later one), undone, or lapsed (the instrument no "
        "longer finds its mention, or drops it and leaves it nothing to change).",
        "made_at": "When it was made, in UTC.",
        "undone_at": "When it was undone.",
        "post_id": "The post's id, as in `statements`.",
        **_SOURCE,
        **_PERIOD,
        **_GROUP,
        "term": "The term that named the group.",
        "position": "Its place among the group's candidates in the post, from 0.",
        "masked": "The clause, as in `statements`.",
        "keep": "False if it was left out, and true if it was let in.",
        "stance": "The stance that it was given. Empty if that was left to the instrument.",
        "aspect": "The aspect that it was given, or empty.",
        **{
            axis: f"The {axis} that it was given, as a score from -1 to 1, or empty."
            for axis in AXES
        },
        "reason": "Why, in the person's own words.",
        "measured_is_statement": "Whether the instrument takes it for a statement.",
        **{f"measured_{name}": f"The instrument's {name}." for name in ("stance", "aspect", *AXES)},
    },
}
