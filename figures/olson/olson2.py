"""Olson's second figure: single runs that favour B."""

from figures.olson.single_runs import flattering_pair
from figures.products import Plot
from figures.sources import Sources


def make(sources: Sources) -> Plot:
    return flattering_pair(sources, favourite="B")
