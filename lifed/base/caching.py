"""A property that is worked out once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

ValueT = TypeVar("ValueT")


class cached(Generic[ValueT]):
    """Like `functools.cached_property`, but without a lock.

    Python 3.11's shares one lock among all instances of a class, so a huge board would hold up
    every other. Here two threads may both work a value out, which is harmless for a pure one.
    """

    def __init__(self, compute: Callable[[Any], ValueT]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> ValueT:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        vars(instance)[self._compute.__name__] = value
        return value
