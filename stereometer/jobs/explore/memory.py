"""Keep what is slow to make, for as long as what it was made from stays the same."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memory(Generic[Value]):
    """Holds values up to a total `size`, and forgets those used longest ago."""

    def __init__(self, room: int, size: Callable[[Value], int] = lambda _: 1) -> None:
        self._room, self._size, self._used = room, size, 0
        self._held: OrderedDict[Hashable, tuple[object, Value]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, made_from: object, make: Callable[[], Value]) -> Value:
        if (value := self.held(key, made_from)) is None:
            self.keep(key, value := make(), made_from)
        return value

    def held(self, key: Hashable, made_from: object = None) -> Value | None:
        with self._lock:
            if key not in self._held or self._held[key][0] != made_from:
                return None
            self._held.move_to_end(key)
            return self._held[key][1]

    def keep(self, key: Hashable, value: Value, made_from: object = None) -> None:
        with self._lock:
            if key in self._held:
                self._used -= self._size(self._held.pop(key)[1])
            self._held[key] = made_from, value
            self._used += self._size(value)
            while self._used > self._room and len(self._held) > 1:
                self._used -= self._size(self._held.popitem(last=False)[1][1])
