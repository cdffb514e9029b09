"""The paper's equations 7 to 9, as printed. They are not for planning an experiment."""

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.intervals import Floats, critical_z


def printed_sample_sizes(
    rate: ArrayLike, half_width: ArrayLike, alpha: float = 0.05
) -> dict[str, Floats]:
    """The runs, not rounded, for an interval of ± `half_width` at the anticipated `rate`.

    Equation 8 takes the anticipated rate for Agresti and Coull's shrunken one, so away from ½ it
    asks for too few runs, and near 0 and 1 for a negative number.
    """
    p, epsilon = np.asarray(rate, float), np.asarray(half_width, float)
    z2, variance = critical_z(alpha) ** 2, p * (1 - p)
    wald = z2 * variance / epsilon**2
    root = np.sqrt(variance**2 + 4 * epsilon**2 * (p - 0.5) ** 2)
    return {
        "wald": wald,
        "agresti-coull": wald - z2,
        "wilson": z2 * (variance - 2 * epsilon**2 + root) / (2 * epsilon**2),
    }
