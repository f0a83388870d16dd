"""What the applications' measurements share."""

import timeit
from typing import Callable, Iterator

#: Names, values of which less is better, and units.
Figures = Iterator[tuple[str, float, str]]


def best_milliseconds(run: Callable[[], object], finish: Callable[[], object]) -> float:
    """The first run builds the kernels, and so is never the best."""
    return 1e3 * min(timeit.repeat(lambda: (run(), finish()), number=1, repeat=6))
