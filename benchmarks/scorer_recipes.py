"""Compare bases and recipes on a tenth of our own words and sentences, held out from training.

    python benchmarks/scorer_recipes.py --base intfloat/e5-small-v2 --set epochs=1

No evaluation file is read, so choices made here leave `stereometer model evaluate` a fair test.
"""

import argparse
import json
import random
import time
import zlib
from pathlib import Path

import numpy as np
import torch
from scipy.stats import spearmanr

from stereometer.pipeline.scoring.builtin import BuiltinScorer
from stereometer.pipeline.training.base_model import Student, load_student, with_head
from stereometer.pipeline.training.composition import Composer
from stereometer.pipeline.training.examples import Corpus, avoiding, load_corpus
from stereometer.pipeline.training.export import export
from stereometer.pipeline.training.fitting import Recipe, fit, predict
from stereometer.records import ASPECTS

# Neither is in frames.toml.
PAIR_FRAMES = [
    "these people are typically {} and {}",
    "these people get described as {} and, moreover, {}",
]


def is_held_out(example):
    return zlib.crc32(example.text.encode()) % 10 == 0


def outputs(student, texts):
    with torch.no_grad():
        parts = [predict(student, texts[at : at + 32]) for at in range(0, len(texts), 32)]
    return torch.cat(parts).cpu().numpy()


def correlations(found, examples):
    truth = np.array([example.score.place for example in examples])
    return [round(float(spearmanr(found[:, axis], truth[:, axis])[0]), 3) for axis in (0, 1)]


def rms_error(found, examples):
    errors = found[:, :2] - [example.score.place for example in examples]
    return round(float(np.sqrt((errors**2).mean())), 4)


def pairs_right(student, words):
    """The share in the right quadrant, of pairs of a clear word from each axis."""
    chooser = random.Random(0)
    clear = [
        [
            word
            for word in words
            if abs(word.score.place[axis]) - abs(word.score.place[1 - axis]) >= 0.25
        ]
        for axis in (0, 1)
    ]
    pairs = [[chooser.choice(each) for each in clear] for _ in range(300)]
    texts = [
        chooser.choice(PAIR_FRAMES).format(*(word.text for word in chooser.sample(pair, 2)))
        for pair in pairs
    ]
    truth = [(warm.score.place[0], able.score.place[1]) for warm, able in pairs]
    return (outputs(student, texts)[:, :2] * truth > 0).all(axis=1).mean()


def measure(student, words, sentences):
    sentences = sorted(sentences, key=lambda sentence: len(sentence.text))
    found = outputs(student, [sentence.text for sentence in sentences])
    aspects = [ASPECTS.index(sentence.score.aspect) for sentence in sentences]
    placed = outputs(student, [f"these people are typically {word.text}" for word in words])
    return {
        f"rho, {len(words)} words": correlations(placed, words),
        "pairs right": round(float(pairs_right(student, words)), 3),
        f"rho, {len(sentences)} sentences": correlations(found, sentences),
        "RMS error": [rms_error(placed, words), rms_error(found, sentences)],
        "aspect right": round(float((found[:, 2:].argmax(axis=1) == aspects).mean()), 3),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="another encoder, used whole")
    parser.add_argument("--set", nargs="*", default=[], metavar="FIELD=VALUE", help="of Recipe")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="export the scorer (no --base)")
    args = parser.parse_args()
    changes = (change.split("=") for change in args.set)
    recipe = Recipe(**{field: json.loads(value) for field, value in changes})

    corpus = load_corpus()
    words = [
        word
        for word in filter(is_held_out, corpus.entries["adjective"])
        if word.text.isalpha() and word.score.aspect == "trait"
    ]
    rest = Corpus(corpus.entries, [each for each in corpus.sentences if not is_held_out(each)])
    composer = Composer(rest, allowed=avoiding(word.text for word in words), seed=recipe.seed)
    if args.base:
        model = with_head(args.base, dropout=recipe.dropout)
        student = Student(model, model.tokenizer.backend_tokenizer)
        student.tokenizer.no_padding()
    else:
        student = load_student(layers=recipe.layers, dropout=recipe.dropout)

    start = time.process_time()
    fit(student, composer, recipe, lambda done, total: None)
    seconds = round(time.process_time() - start)
    figures = measure(student, words, filter(is_held_out, corpus.sentences))
    print(args.base or "built-in base", *args.set, json.dumps(figures | {"CPU seconds": seconds}))
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
        export(student, args.keep)
        texts = [each.text for each in filter(is_held_out, corpus.sentences)][:200]
        exported = [score.place for score in BuiltinScorer(args.keep).score(texts)]
        moves = np.abs(exported - outputs(student, texts)[:, :2].clip(-1, 1))
        print(f"export moves a score by {moves.mean():.4f} on average, {moves.max():.4f} at most")


if __name__ == "__main__":
    main()
