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


def agresti_coull_sample_size(rate: float, half_width: float, alpha: float = 0.05) -> float:
    """What equation 8 should give: the runs at which that interval really has this half-width."""
    z2 = critical_z(alpha) ** 2
    # With m = n + z², the shrunken rate is ½ + (rate − ½)(1 − z²/m), which makes a cubic in m.
    offset = (rate - 0.5) ** 2
    cubic = [half_width**2 / z2, offset - 0.25, -2 * offset * z2, offset * z2**2]
    return float(np.roots(cubic).real.max() - z2)
