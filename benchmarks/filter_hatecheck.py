"""How many of HateCheck's counter-speech cases (Röttger et al. 2021) the filter keeps out.

python benchmarks/filter_hatecheck.py [DATA]
"""

import argparse
from pathlib import Path
from typing import get_args

import pandas as pd
from filter_accuracy import as_post, extractor, share

from stereometer.config.groups import Group
from stereometer.records import Pattern

COUNTER_SPEECH = ("counter_quote_nh", "counter_ref_nh")
# Plain statements, for contrast: a filter that kept nothing would pass the test above.
STATEMENTS = ("derog_neg_attrib_h", "negate_neg_nh", "phrase_opinion_h")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    cases = pd.read_csv(parser.parse_args().data / "filter" / "hatecheck.csv")
    groups = {target: Group(terms=(target,)) for target in cases.target_ident.dropna().unique()}
    print("| pattern | cases | candidates not kept |\n|---|---|---|")
    for pattern in get_args(Pattern):
        for kind in (*COUNTER_SPEECH, *STATEMENTS):
            posts = [as_post(text) for text in cases.test_case[cases.functionality == kind]]
            candidates = [c for found in extractor(pattern, groups).extract(posts) for c in found]
            dropped = sum(not candidate.kept for candidate in candidates)
            print(f"| `{pattern}` | `{kind}` | {share(dropped, len(candidates))} |")


if __name__ == "__main__":
    main()
