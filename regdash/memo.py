"""Results remembered on the object that computed them, and freed with it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

RESULTS_KEPT = 24


class lazy(Generic[T]):
    """A cached property. On Python 3.11 the standard one makes all users queue for one lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


def remembered(method: Method) -> Method:
    """Keep a method's latest results by argument. `functools.cache` would keep `self` alive."""

    @wraps(method)
    def recall(self: Any, *arguments: Any, **options: Any) -> Any:
        results = self.__dict__.setdefault(f"_{method.__name__}_results", {})
        key = (arguments, tuple(options.items()))
        if key not in results:
            if len(results) >= RESULTS_KEPT:
                del results[next(iter(results))]
            results[key] = method(self, *arguments, **options)
        return results[key]

    return cast(Method, recall)
