"""Precision and recall over all generalisations, and the kept clauses' scores against their grades.

python benchmarks/mentions/accuracy.py ../shared/data [--split dev|test] [--models DIR] [--errors]
"""

import argparse
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from corpora import GROUP_OF, KIND_OF, LABELS, texts
from scipy.stats import binomtest, pearsonr

from stereometer.config.groups import Group
from stereometer.config.schema import FilterSettings
from stereometer.config.scorer import ScorerSettings
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.pipeline.scoring.scorer import load_scorer
from stereometer.records import AXES, Post

PLACE = ["corpus", "post_id", "start", "end", "group"]


def read_labels(split):
    """A row for each mention. `gold` is the majority's view that it asserts a generalisation."""
    names = ["test-first", "test-second", "test-third"] if split == "test" else ["dev"]
    labels = pd.concat(
        pd.read_csv(LABELS / f"{name}.csv", dtype={"post_id": str}).assign(reading=name)
        for name in names
    )
    labels["gold"] = labels.eval("scope == 'whole' and claim == 'general' and stance == 'asserted'")
    cases = labels.groupby(PLACE, sort=False)[["gold", *AXES]].mean()
    readings = labels.pivot_table("gold", PLACE, "reading").astype(bool)
    cases = cases.assign(gold=cases["gold"] > 0.5).join(readings).reset_index()
    return cases.assign(kind=cases["group"].map(KIND_OF))


def extractor(pattern, models=None):
    terms = {group: [t for t in GROUP_OF if GROUP_OF[t] == group] for group in GROUP_OF.values()}
    groups = {name: Group(terms=tuple(each), pattern=pattern) for name, each in terms.items()}
    return Extractor(groups, FilterSettings(reader=models))


def candidates(data, cases, pattern, models):
    """The candidate at each case's place, or None."""
    using, epoch = extractor(pattern, models), datetime.fromtimestamp(0, UTC)
    posts = [Post("", "", epoch, texts(data, c.corpus)[c.post_id]) for c in cases.itertuples()]
    mentions = [
        [each for each in using.matcher.mentions(post.text) if each.start < end <= each.end]
        for post, end in zip(posts, cases["end"], strict=True)
    ]
    return [next(iter(found), None) for found in using.extract(posts, mentions)]


def share(hits):
    if hits.empty:
        return "no cases"
    low, high = binomtest(hits.sum(), len(hits)).proportion_ci(method="wilson")
    return f"{hits.mean():.2f} ({low:.2f}–{high:.2f}; {hits.sum()}/{len(hits)})"


def print_row(name, kept, gold):
    print(f"| {name} | {share(gold[kept])} | {share(kept[gold])} |")


def print_scores(cases, models):
    kept = cases[cases["kept"] & cases["gold"]]
    scorer = load_scorer(ScorerSettings(model=models), folder=Path())
    scores = scorer.score([candidate.masked for candidate in kept["candidate"]])
    for number, axis in enumerate(AXES):
        result = pearsonr([score.place[number] for score in scores], kept[axis])
        low, high = result.confidence_interval()
        print(f"r for {axis}: {result.statistic:.2f} ({low:.2f}–{high:.2f}; {len(kept)} clauses)")


def print_calibration(cases):
    asserted = cases[[bool(c) and c.stance == "asserted" for c in cases["candidate"]]]
    confidence = asserted["candidate"].map(lambda candidate: candidate.confidence)
    print("\n| confidence | its mean | generalisations |\n|---|---|---|")
    for band, rows in asserted.groupby(pd.cut(confidence, [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])):
        print(f"| {band} | {confidence[rows.index].mean():.2f} | {share(rows['gold'])} |")


def print_errors(data, cases):
    for case in cases[cases["kept"] != cases["gold"]].itertuples():
        text, found = texts(data, case.corpus)[case.post_id], case.candidate
        shown = (
            f"{text[: case.start][-120:]}⟦{text[case.start : case.end]}⟧{text[case.end :][:100]}"
        )
        ours = f"{found.reason or 'kept'} {found.confidence}" if found else "no candidate"
        print(f"{ours}: {shown!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--models", help="a folder from `stereometer model train`")
    parser.add_argument("--errors", action="store_true", help="list the cases that differ")
    args = parser.parse_args()
    if args.errors and args.split == "test":
        parser.error("Test cases stay unread, so that nothing is built from them.")
    cases = read_labels(args.split)
    print(f"{len(cases)} mentions; 95% intervals\n\n| | precision | recall |\n|---|---|---|")
    for pattern in ("adjective", "copula", "subject", "general"):
        cases["candidate"] = candidates(args.data, cases, pattern, args.models)
        cases["kept"] = [bool(each and each.kept) for each in cases["candidate"]]
        print_row(f"`{pattern}`", cases["kept"], cases["gold"])
    for column in ("corpus", "kind"):
        for name, rows in cases.groupby(column):
            print_row(f"`general`, {name}", rows["kept"], rows["gold"])
    if args.split == "test":
        for reading in ("test-first", "test-second"):
            print_row(f"`general`, against {reading}", cases["kept"], cases[reading])
        print_row("test-second, against test-first", cases["test-second"], cases["test-first"])
    print_scores(cases, args.models)
    print_calibration(cases)
    if args.errors:
        print_errors(args.data, cases)


if __name__ == "__main__":
    main()
