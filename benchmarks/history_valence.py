"""How well the lexicon's valence stands in for the norms of Warriner et al. (2013).

python benchmarks/history_valence.py [FOLDER]

The folder holds traitlist.txt and warriner-norms.csv.gz.
"""

import sys
import tempfile
from pathlib import Path
from statistics import correlation, mean

from stereometer.history.analysis.published import published
from stereometer.history.word_lists import read_norms, read_traits, word_lists
from stereometer.jobs.folder import StudyFolder
from stereometer.study import Study


def main() -> None:
    data = Path(sys.argv[1] if sys.argv[1:] else "../shared/data/history")
    norms = read_norms(data / "warriner-norms.csv.gz")
    with tempfile.TemporaryDirectory() as scratch:
        ours = word_lists(StudyFolder.open(Study.create(Path(scratch, "study")).path)).valence
    both = [
        trait for trait in read_traits(data / "traitlist.txt") if trait in norms and trait in ours
    ]
    r = correlation([ours[trait] for trait in both], [norms[trait] for trait in both])
    print(f"r = {r:.2f} on {len(both)} traits")
    gaps = [
        abs(mean(ours[trait] for trait in ten if trait in ours) - valence)
        for ten, valence in published().top[["traits", "valence"]].to_numpy()
    ]
    print(f"Table 1's valences are missed by {mean(gaps):.2f} on average, {max(gaps):.2f} at most")


if __name__ == "__main__":
    main()
