"""Sheets of mentions to read, and the answers to them, in the notation of GUIDE.md.

python benchmarks/mentions/sheets.py SHEETS/dev/03.json labels/dev.csv < answers.txt
"""

import argparse
import csv
import json
import re
import sys
from pathlib import Path

from corpora import Mention, rows, texts

SHEET_SIZE = 150
BEFORE, AFTER = 320, 260

SCOPES = {"W": "whole", "Q": "some", "U": "subgroup", "P": "particular", "X": "other_sense"}
CLAIMS = {"G": "general", "E": "event", "S": "should", "I": "implied", "N": "nothing"}
STANCES = {
    "a": "asserted",
    "r": "reported",
    "s": "sarcastic",
    "d": "denied",
    "q": "question",
    "c": "conditional",
}
ASPECTS = {"t": "trait", "l": "appearance", "c": "circumstance"}
ANSWERS = ("scope", "claim", "stance", "clause_start", "clause_end")
COLUMNS = (*Mention._fields, *ANSWERS, "warmth", "competence", "aspect")

_ANSWER = re.compile(
    r"(?P<scope>[WQUPX])(?:[IN]|[GES](?P<stance>[arsdqc])"
    r"(?: (?P<warmth>-?(?:10|\d)) (?P<competence>-?(?:10|\d)) (?P<aspect>[tlc]))?"
    r" ?\| ?(?:(?P<first>.+?) ?>> ?)?(?P<last>.+))"
)


def write_sheets(data: Path, drawn: list[Mention], folder: Path) -> None:
    """Each NN.txt is for reading, and NN.json says where its cases are."""
    folder.mkdir(parents=True, exist_ok=True)
    for sheet, first in enumerate(range(0, len(drawn), SHEET_SIZE)):
        cases = [
            (each, texts(data, each.corpus)[each.post_id])
            for each in drawn[first : first + SHEET_SIZE]
        ]
        lines = [f"{number} {_shown(*case)}\n" for number, case in enumerate(cases, 1)]
        (folder / f"{sheet:02}.txt").write_text("".join(lines), encoding="utf-8")
        (folder / f"{sheet:02}.json").write_text(json.dumps(cases), encoding="utf-8")


def read_answer(answer: str, mention: Mention, text: str) -> dict[str, object]:
    """Raises a ValueError that says what to mend."""
    if not (match := _ANSWER.fullmatch(answer)):
        raise ValueError("not in the guide's notation")
    if answer.startswith("WG") != bool(match["aspect"]):
        raise ValueError("WG takes grades and an aspect, and nothing else does")
    row: dict[str, object] = {"scope": SCOPES[match["scope"]], "claim": CLAIMS[answer[1]]}
    if match["stance"]:
        start = _first_word(match["first"], mention, text) if match["first"] else mention.start
        if not (last := _words(match["last"]).search(text, start, mention.end + AFTER)):
            raise ValueError(f"{match['last']!r} is not in the text after the clause's start")
        row |= {"stance": STANCES[match["stance"]], "clause_start": start, "clause_end": last.end()}
    if match["aspect"]:
        row |= {axis: match[axis] for axis in ("warmth", "competence")}
        row["aspect"] = ASPECTS[match["aspect"]]
    return mention._asdict() | row


def _first_word(words: str, mention: Mention, text: str) -> int:
    found = _words(words).finditer(text, max(0, mention.start - BEFORE), mention.end + AFTER)
    if not (starts := [each.start() for each in found]):
        raise ValueError(f"{words!r} is not in the text")
    return min(starts, key=lambda start: abs(start - mention.start))


def _words(words: str) -> re.Pattern[str]:
    """Whatever the case and the punctuation between them."""
    parts = re.findall(r"[^\W_]+", words) or [re.escape(words)]
    return re.compile(r"(?<![^\W_])" + r"[\W_]*".join(parts) + r"(?![^\W_])", re.IGNORECASE)


def _shown(mention: Mention, text: str) -> str:
    start, end = mention.start, mention.end
    line = text[text.rfind("\n", 0, start) + 1 :].lstrip()
    parts = [
        "(QUOTED LINE) " * line.startswith((">", "&gt;")),
        "…" * (start > BEFORE),
        f"{text[max(0, start - BEFORE) : start]}⟦{text[start:end]}⟧{text[end : end + AFTER]}",
        "…" * (len(text) > end + AFTER),
    ]
    return " ¶ ".join(filter(None, map(str.strip, "".join(parts).splitlines())))


def main() -> None:
    parser = argparse.ArgumentParser(description="Record a sheet's answers, from standard input.")
    parser.add_argument("sheet", type=Path, help="its .json file")
    parser.add_argument("labels", type=Path, help="the CSV file to add to")
    args = parser.parse_args()
    cases = json.loads(args.sheet.read_text(encoding="utf-8"))
    cases = {str(number): (Mention(*at), text) for number, (at, text) in enumerate(cases, 1)}
    earlier = rows(args.labels) if args.labels.exists() else []
    labels = {(row["corpus"], row["post_id"], int(row["start"])): row for row in earlier}
    for line in filter(None, map(str.strip, sys.stdin)):
        number, _, answer = line.partition(" ")
        try:
            labels[cases[number][0][:3]] = read_answer(answer, *cases[number])
        except (KeyError, ValueError) as error:
            print(f"{line}: {error}")
    with args.labels.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(labels.values())
    missing = [number for number, (mention, _) in cases.items() if mention[:3] not in labels]
    print(f"Still to label: {' '.join(missing) or 'none'}")


if __name__ == "__main__":
    main()
