"""`summarize`, which the command of that name calls too."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from success_rates.banks.format import Bank
from success_rates.logs import SummaryOptions
from success_rates.logs.reading import read_runs
from success_rates.summary.provenance import Inputs
from success_rates.summary.results import Results
from success_rates.summary.summary import Summary

Source = pd.DataFrame | Bank | str | PathLike[str] | Iterable[Bank | str | PathLike[str]]
Keywords = ParamSpec("Keywords")


def _with_keywords_of(
    options_class: Callable[Keywords, SummaryOptions],
) -> Callable[[Callable[..., Summary]], Callable[Concatenate[Source, Keywords], Summary]]:
    """Show the options as a function's own keywords, to `help` and to type checkers."""

    def decorate(function: Callable[..., Summary]) -> Any:
        @wraps(function)
        def with_keywords(source: Source, **options: Any) -> Summary:
            signature.bind(source, **options)
            return function(source, options_class(**options))  # type: ignore[call-arg]

        plain = inspect.signature(function)
        keywords = inspect.signature(options_class).parameters.values()
        signature = plain.replace(parameters=[plain.parameters["source"], *keywords])
        described = "\n".join(map(_described, fields(SummaryOptions)))
        with_keywords.__doc__ = (inspect.getdoc(function) or "").replace("{options}", described)
        with_keywords.__signature__ = signature  # type: ignore[attr-defined]
        return with_keywords

    return decorate


def _described(option: Field[Any]) -> str:
    kind = re.sub(
        r"collections\.abc\.|typing\.| \| None", "", inspect.formatannotation(option.type)
    )
    return f"{option.name} : {kind}\n    {option.metadata['about'].help}"


@_with_keywords_of(SummaryOptions)
def summarize(source: Source, options: SummaryOptions) -> Summary:
    """Count the successes of each group of runs, and compare the groups.

    Each keyword is the option of `success-rates summarize` with that name, and messages call it
    so. A single name will do where a sequence is expected. docs/statistics.md has the methods.

    Parameters
    ----------
    source : DataFrame, Bank, path, or a list of Banks and paths
        Tables, logs, banks, or folders of them, as in docs/formats.md.
    {options}

    Returns
    -------
    Summary
        The tables as DataFrames, with methods to `plot` and to `write` them.

    Warns
    -----
    SummaryWarning
        For each doubt about the runs.

    Examples
    --------
    >>> summary = sr.summarize("examples/logs/two_variants_long.csv", by="variant", target=0)
    >>> summary.rates[["variant", "successes", "runs", "lower", "upper"]].round(3)
      variant  successes  runs  lower  upper
    0       A         12    50  0.143  0.374
    1       B         29    50  0.442  0.706
    """
    sources = _listed(source)
    table = read_runs(source if isinstance(source, pd.DataFrame) else sources, options)
    return Summary(Results(table, options), Inputs(sources, table.files))


def _listed(source: Any) -> list[Any]:
    if isinstance(source, pd.DataFrame):
        return [source]
    is_several = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    sources = list(source) if is_several else [source]
    for item in sources:
        if not isinstance(item, Bank | str | PathLike):
            raise ValueError(
                "the source is a DataFrame, a Bank, a path, or a list of Banks and paths, not "
                f"{type(item).__name__}; join several DataFrames with pandas.concat"
            )
    return [item if isinstance(item, Bank) else Path(item) for item in sources]
