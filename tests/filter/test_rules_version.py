"""A change to the rules changes the instrument, so it needs a new version."""

import ast
import hashlib
from pathlib import Path

from stereometer import pipeline
from stereometer.pipeline.filter.reasons import RULES_VERSION

PIPELINE = Path(pipeline.__file__).parent
# These find and fetch the parser, and decide nothing.
NOT_RULES = {"parser.py", "parser_download.py"}
RULES = [
    *(path for path in sorted(PIPELINE.glob("filter/*.py")) if path.name not in NOT_RULES),
    *sorted(PIPELINE.glob("reader/*.py")),
    PIPELINE / "names.py",
    PIPELINE / "scoring/spelling.py",
]
DIGESTS = {"2": "7b1e1944a613"}


def code(path):
    """Its operations, names and values, without comments, docstrings, imports or layout."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    idle = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant):
            yield "" if id(node) in idle else ascii(node.value)
        elif isinstance(node, ast.Name | ast.Attribute):
            yield getattr(node, "id", None) or node.attr
        elif isinstance(node, ast.operator | ast.cmpop | ast.boolop | ast.unaryop | ast.Return):
            yield type(node).__name__


def test_the_rules_are_those_of_their_version():
    words = "".join(word for path in RULES for word in code(path))
    lexicon = (PIPELINE / "scoring/lexicon.csv").read_text(encoding="utf-8")
    digest = hashlib.sha256((words + lexicon).encode()).hexdigest()[:12]
    assert digest == DIGESTS[RULES_VERSION], (
        "If this change can alter a decision, a clause or a score, raise RULES_VERSION. Either "
        f"way, record {digest} as the version's digest."
    )
