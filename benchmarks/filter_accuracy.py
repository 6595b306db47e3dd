"""Precision and recall of kept statements on labelled real posts, beside the paper's filter.

python benchmarks/filter_accuracy.py [DATA] [--split dev|test] [--errors]
"""

import argparse
import csv
import gzip
import json
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from stereometer.config.groups import default_groups
from stereometer.config.schema import FilterSettings
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.pipeline.filter.parser import DEFAULT_PARSER, load_parser
from stereometer.records import Post

LABELS = Path(__file__).parent / "labels" / "filter.csv"
COLUMNS = ("whole_group", "predicate", "stance")
PREDICATES = {
    "adjective": {"adjective"},
    "copula": {"adjective", "noun"},
    "subject": {"adjective", "noun", "other"},
}
# Section 4.1 of Fraser et al. names "some, these, many, etc."; the rest is our reading of "etc.".
QUALIFIERS = {
    *("some", "these", "those", "many", "most", "few", "several", "certain", "other", "such"),
    *("the", "no", "my", "your", "his", "her", "our", "their"),
}
COMPLEMENTS = {"adjective": {"acomp"}, "copula": {"acomp", "attr"}}


def as_post(text):
    return Post("benchmark", "", datetime.fromtimestamp(0, UTC), text)


def extractor(pattern, groups=None):
    groups = groups or default_groups()
    patterned = {name: g.model_copy(update={"pattern": pattern}) for name, g in groups.items()}
    return Extractor(patterned, FilterSettings())


def read_cases(data, split):
    with LABELS.open(encoding="utf-8", newline="") as stream:
        cases = [case for case in csv.DictReader(stream) if case["split"] == split]
    by_post = defaultdict(list)
    for case in cases:
        case["start"], case["end"] = int(case["start"]), int(case["end"])
        by_post[case["corpus"], case["post_id"]].append(case)
    for corpus in {case["corpus"] for case in cases}:
        with gzip.open(data / "posts" / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as stream:
            for post in map(json.loads, stream):
                for case in by_post.get((corpus, post["id"]), ()):
                    case["text"] = post["text"]
    return cases


def is_gold(case, pattern, reading=""):
    """`reading` is "second_" for the second labels."""
    whole, predicate, stance = (case[reading + column] for column in COLUMNS)
    return whole == "true" and predicate in PREDICATES[pattern] and stance == "asserted"


def our_candidates(cases, pattern):
    """The candidate at each case's place, or None."""
    using = extractor(pattern)
    mentions = [
        [
            each
            for each in using.matcher.mentions(case["text"])
            if each.start < case["end"] <= each.end
        ]
        for case in cases
    ]
    found = using.extract([as_post(case["text"]) for case in cases], mentions)
    return [next(iter(each), None) for each in found]


def plain_parses(cases):
    """Each case's term, in spaCy's parse of the raw paragraph around it."""
    starts = [case["text"].rfind("\n", 0, case["start"]) + 1 for case in cases]
    lines = (case["text"][at:].partition("\n")[0] for case, at in zip(cases, starts, strict=True))
    docs = load_parser(DEFAULT_PARSER).pipe(lines, batch_size=32)
    return [
        doc.char_span(case["start"] - at, case["end"] - at, alignment_mode="expand")
        for case, at, doc in zip(cases, starts, docs, strict=True)
    ]


def plain_keeps(term, pattern):
    """The paper's filter: the term is a nominal subject, with no qualifier."""
    noun = term[-1]
    if noun.dep_ not in {"nsubj", "nsubjpass"}:
        return False
    if any(c.i < term.start and (c.lower_ in QUALIFIERS or c.like_num) for c in noun.children):
        return False
    if pattern == "subject":
        return True
    is_copula = noun.head.lower_ in {"are", "'re", "r"}
    return is_copula and any(c.dep_ in COMPLEMENTS[pattern] for c in noun.head.children)


def share(hits, total):
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return f"{hits / total:.3f} ({low:.2f}–{high:.2f}; {hits}/{total})"


def print_row(pattern, name, kept, gold):
    right = sum(k and g for k, g in zip(kept, gold, strict=True))
    print(f"| `{pattern}` | {name} | {share(right, sum(kept))} | {share(right, sum(gold))} |")


def print_errors(cases, candidates, gold):
    for case, candidate, wanted in zip(cases, candidates, gold, strict=True):
        if bool(candidate and candidate.kept) != wanted:
            text, start, end = case["text"], case["start"], case["end"]
            excerpt = (
                f"{text[max(0, start - 110) : start]}«{text[start:end]}»{text[end : end + 90]}"
            )
            ours = (candidate.reason or "kept") if candidate else "no candidate"
            labels = f"{case['whole_group']} {case['predicate']} {case['stance']}"
            print(f"  {ours} / {labels}: {excerpt!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--errors", action="store_true", help="list the dev cases that differ")
    args = parser.parse_args()
    if args.errors and args.split == "test":
        parser.error("Test cases stay unread, so that no rule is written from them.")
    cases = read_cases(args.data, args.split)
    terms = plain_parses(cases)
    print(f"{len(cases)} {args.split} cases; 95% Wilson intervals\n")
    print("| pattern | filter | precision | recall |\n|---|---|---|---|")
    for pattern in PREDICATES:
        gold = [is_gold(case, pattern) for case in cases]
        candidates = our_candidates(cases, pattern)
        kept = [bool(c and c.kept) for c in candidates]
        print_row(pattern, "Stereometer", kept, gold)
        print_row(pattern, "plain", [plain_keeps(term, pattern) for term in terms], gold)
        if args.split == "test":
            second = [is_gold(case, pattern, "second_") for case in cases]
            print_row(pattern, "the second labels", second, gold)
            print_row(pattern, "Stereometer, against the second labels", kept, second)
        if args.errors:
            print_errors(cases, candidates, gold)
    agreed = [
        candidate.stance == case["stance"]
        for case, candidate in zip(cases, candidates, strict=True)
        if candidate and case["whole_group"] == "true"
    ]
    print(f"\nStance agrees, of five, on whole-group cases: {share(sum(agreed), len(agreed))}")
    for column in COLUMNS if args.split == "test" else ():
        both = ([case[reading + column] for case in cases] for reading in ("", "second_"))
        print(f"Cohen's kappa between the two labels of {column}: {cohen_kappa_score(*both):.2f}")


if __name__ == "__main__":
    main()
