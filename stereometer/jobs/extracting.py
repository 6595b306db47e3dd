"""Show the filter's decision on each candidate in some texts."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from stereometer.collector.platforms.markup import without_html
from stereometer.config.schema import Config
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.records import Post

_COLUMNS = {
    "line": "int64",
    "group": "str",
    "term": "str",
    "sentence": "str",
    "masked": "str",
    "stance": "str",
    "kept": "bool",
    "reason": "str",
    "confidence": "float64",
}
# The filter never reads a post's date.
_UNDATED = datetime.fromtimestamp(0, UTC)


def extract(texts: Iterable[str], *, config: Config, folder: Path) -> pd.DataFrame:
    """A row for each candidate. `line` counts the texts from 1."""
    posts = [
        Post("text", str(line), _UNDATED, without_html(text)) for line, text in enumerate(texts, 1)
    ]
    found = Extractor(config.groups, config.filter, folder=folder).extract(posts)
    rows = [
        (line, c.group, c.term, c.sentence, c.masked, c.stance, c.kept, c.reason, c.confidence)
        for line, candidates in enumerate(found, 1)
        for c in candidates
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def extract_chunks(
    chunks: Iterable[Sequence[str]], *, config: Config, folder: Path
) -> Iterator[pd.DataFrame]:
    """A frame for each chunk, or one empty frame if there are none. `line` counts through all."""
    lines_read = 0
    for texts in chunks:
        frame = extract(texts, config=config, folder=folder)
        frame["line"] += lines_read
        yield frame
        lines_read += len(texts)
    if not lines_read:
        yield extract([], config=config, folder=folder)
