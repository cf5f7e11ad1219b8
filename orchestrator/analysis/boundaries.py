"""Group-sequential boundaries by error spending, after Lan and DeMets (1983).

The error rate is spent on a schedule that the plan fixes. How alike two looks are depends on their
information instead, which repetitions add little to (Lan and DeMets, 1989).
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Shares = tuple[float, ...]
_CELLS = 60


def nominal_level(information: Shares, spent: Shares) -> float:
    """The two-sided level at which to test at the last of these looks.

    For each look so far, give its share of the final information and the error rate spent by then. Both rise.
    """
    from scipy.special import ndtr

    return 2 * float(ndtr(-_look(information, spent)[0]))


@lru_cache(maxsize=20_000)
def _look(information: Shares, spent: Shares) -> tuple[float, NDArray[np.float64], NDArray[np.float64]]:
    """The critical z, and where a Brownian motion that has crossed no boundary may be, with what chance.

    This is the recursive integration of Armitage, McPherson and Rowe (1969).
    """
    from scipy.optimize import brentq
    from scipy.special import ndtr

    *earlier, now = information
    places, chances = _look(tuple(earlier), spent[:-1])[1:] if earlier else (np.zeros(1), np.ones(1))
    step = math.sqrt(now - (earlier[-1] if earlier else 0))
    to_spend = spent[-1] - (1 - chances.sum())
    bound = brentq(lambda at: 2 * chances @ ndtr((places - at) / step) - to_spend, 0, 12, xtol=1e-7)
    edges = np.linspace(-bound, bound, _CELLS + 1)
    inside = chances @ np.diff(ndtr((edges - places[:, None]) / step))
    return bound / math.sqrt(now), (edges[1:] + edges[:-1]) / 2, inside
