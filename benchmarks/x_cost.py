"""How many more posts a search for bare terms matches than one for "term are".

Run: python benchmarks/x_cost.py POSTS.jsonl.gz, on posts that no keyword has selected.
"""

import gzip
import json
import re
import sys

from stereometer.config.groups import default_groups

terms = "|".join(re.escape(term) for group in default_groups().values() for term in group.terms)
bare, phrase = (re.compile(rf"\b(?:{terms}){verb}\b") for verb in ("", r"\W+are(?:n['’]t)?"))
with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
    texts = [json.loads(line)["text"].lower() for line in lines]
named = list(filter(bare.search, texts))
found = sum(bool(phrase.search(text)) for text in named)
print(f"Of {len(texts):,} posts, {len(named):,} name a term, and {found:,} with a verb after it.")
print(f"Ratio: {len(named) / found:.1f}")
