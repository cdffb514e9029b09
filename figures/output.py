"""Make a target and write its files."""

from importlib import import_module

from figures.products import Plot, Table
from figures.sources import Sources
from figures.targets import Target
from success_rates.render import markup


def write_target(target: Target, sources: Sources) -> None:
    """Write each of `target.files` under `sources.results`."""
    make = import_module(target.module).make
    csv, first, second = (sources.results / file for file in target.files)
    csv.parent.mkdir(parents=True, exist_ok=True)
    if target.kind == "table":
        table: Table = make(sources)
        numbers = table.numbers
        first.write_text(markup.markdown(table.grid), encoding="utf-8")
        second.write_text(markup.latex(table.grid), encoding="utf-8")
    else:
        from success_rates.render import style  # Matplotlib loads slower than a table is made

        with style.journal_style():
            plot: Plot = make(sources)
            numbers = plot.numbers
            style.save(plot.figure, first, plot.caption)
            style.save(plot.figure, second, plot.caption)
    numbers.to_csv(csv, index=False, float_format="%.10g", lineterminator="\n")
