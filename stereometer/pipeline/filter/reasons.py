"""Why a candidate was not kept, in words for a report."""

# Part of the instrument: raise it with any change that can alter a decision or a masked clause.
RULES_VERSION = "2"

REASONS: dict[str, str] = {
    "not_english": "not in English",
    "cut_off": "the text was cut short",
    "not_subject": "the group is not the subject",
    "some_members": "about some or particular members, not the whole group",
    "subgroup": "about a subgroup",
    "event": "one event or a passing state",
    "should": "what they should do, or might do once",
    "implied": "a view that is only implied",
    "unsure": "the reader was not sure enough",
    "incomplete": "the clause says nothing by itself",
    "pattern": "what is said does not fit the pattern",
    "contrast": "also names the comparison group",
    "reported": "quoted, or given as someone else's view",
    "denied": "denied or disputed",
    "question": "asked, not asserted",
    "conditional": "supposed or wished, not asserted",
}
