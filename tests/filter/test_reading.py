"""The reader may stop after its first layers."""

from stereometer.pipeline.filter import judging
from stereometer.pipeline.filter.passages import PostReader
from stereometer.pipeline.models import SHIPPED
from stereometer.pipeline.reader.reading import Reader

READER = Reader(SHIPPED, threads=1)


def window(text):
    term = (text.index("nurses"), text.index("nurses") + len("nurses"))
    return READER.windows.wide(text, term, PostReader(text).setting(term))


def test_a_mention_is_read_as_deeply_as_asked_whatever_is_read_with_it():
    # More than are held at once, of several lengths, and some alike.
    windows = [window(f"{'Oh, ' * (n % 3)}nurses work {n % 50} hours") for n in range(300)]
    early, deep = (READER.read(windows, lambda *_, on=on: on) for on in (False, True))
    assert all(first != last for first, last in zip(early, deep, strict=True))
    mixed = READER.read(windows, lambda place, _: place % 7 == 0)
    assert mixed == [(early if place % 7 else deep)[place] for place in range(len(windows))]


def test_the_first_layers_settle_a_plain_case_and_pass_on_a_statement():
    texts = ["I bought a gift for the nurses", "I think nurses never rest"]
    read = READER.read(list(map(window, texts)), lambda *_: False)
    assert [judging.is_worth_finishing(odds, "general") for odds, _ in read] == [False, True]
