"""Small series of embeddings with planted structure, saved as HistWords saves them."""

import io
import pickle
import zipfile
from itertools import product

import numpy as np

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder

TRAITS = ["tr" + a + b for a, b in product("abcdefghijkl", repeat=2)][:120]
NOUNS = ["no" + a + b for a, b in product("abcdefghijklmnopqrstuvwxyz", repeat=2)][:500]
LABELS = {
    "women": ["woman", "women", "she", "her", "girl"],
    "men": ["man", "men", "he", "him", "boy"],
}
DECADES = [str(year) for year in range(1800, 1860, 10)]
# From 1 to 9, rising with a trait's place in the list.
RATINGS = {word: round(1 + 8 * at / 119, 2) for at, word in enumerate(TRAITS)} | {
    word: 1 + at % 9 for at, word in enumerate(NOUNS)
}


def planted_traits(decade):
    """The ten that stand closest to women. They move up the list, two places a decade."""
    start = 2 * DECADES.index(decade)
    return TRAITS[start : start + 10]


def planted():
    """Each decade's vectors by word. Some are all zeros, and lengths vary."""
    rng = np.random.default_rng(7)
    words = [*TRAITS, *NOUNS, *LABELS["women"], *LABELS["men"]]
    lasting = rng.normal(size=(len(words), 24))
    series = {}
    for decade in DECADES:
        vectors = dict(zip(words, lasting + rng.normal(size=lasting.shape) / 2, strict=True))
        for word in [*LABELS["women"], *planted_traits(decade)]:
            vectors[word][0] += 80
        for word in LABELS["men"]:
            vectors[word][1] += 80
        missing = rng.choice([*TRAITS[30:], *NOUNS], 15).tolist()
        missing += {"1800": ["girl", "boy"], "1820": ["man", "he", "him"]}.get(decade, [])
        order = rng.permutation(words).tolist()
        series[decade] = {w: vectors[w] * rng.uniform(0.1, 3) * (w not in missing) for w in order}
    return series


def npy(matrix):
    saved = io.BytesIO()
    np.save(saved, matrix)
    return saved.getvalue()


def members(series):
    files = {}
    for decade, vectors in series.items():
        files[f"sgns/{decade}-vocab.pkl"] = pickle.dumps(list(vectors), protocol=0)
        files[f"sgns/{decade}-w.npy"] = npy(np.array(list(vectors.values())))
    return files


def save(path, files):
    """As a zip or a folder, by the path's suffix."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        for name, data in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path


def new_study(path, *, history=None, groups=None):
    """Of women and men. `groups` changes their settings or adds others."""
    plain = {name: {"terms": [name], "history_labels": each} for name, each in LABELS.items()}
    for name, settings in (groups or {}).items():
        plain[name] = plain.get(name, {"terms": [name]}) | settings
    config = new_config(period="week", pattern="adjective", groups=None, sources=[])
    settings = config.model_dump(exclude_unset=True) | {"groups": plain, "history": history or {}}
    return StudyFolder.create(path, type(config).model_validate(settings))


def save_lists(folder):
    """The options that name the planted traits and their ratings."""
    traits, norms = folder / "traits.txt", folder / "norms.csv"
    traits.write_text("\n".join(TRAITS))
    norms.write_text("Word,V.Mean.Sum\n" + "".join(f"{w},{r}\n" for w, r in RATINGS.items()))
    return {"traits": traits, "norms": norms}
