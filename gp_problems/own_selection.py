"""The earlier names of what `hooks.py` has."""

from gp_problems.hooks import HookError as SelectionError
from gp_problems.hooks import Population

__all__ = ["Population", "SelectionError"]
