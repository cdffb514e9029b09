"""The name under which release 0.1 had `success_rates.Experiment`."""

from success_rates.experiments.experiment import Experiment

__all__ = ["Experiment"]
