"""The files that `summarize --out` writes. All are made before the first is put in the folder."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from success_rates.logs.study import Study
from success_rates.render import markup
from success_rates.render.grids import comparisons_grid, efforts_grid
from success_rates.render.spreadsheet import as_csv
from success_rates.summary import tables as summary
from success_rates.wording import listing

FILE_NAMES = re.compile(
    r"(summary|comparisons|effort)\.(csv|md|tex)|forest\.(pdf|png)"
    r"|(success|fitness)_curves\.(csv|pdf|png)"
)


def check_destination(out: Path, inputs: list[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise ValueError(f"--out needs a folder, and {out} is a file")
    for folder in inputs:
        if folder.is_dir() and out.resolve().is_relative_to(folder.resolve()):
            raise ValueError(
                f"--out {out} lies inside {folder}, where its tables would be read as runs: "
                "choose a folder outside it"
            )


class SummaryFolder:
    def __init__(self, study: Study, alpha: float) -> None:
        self.study, self.alpha = study, alpha
        self.texts: dict[str, str] = {}
        self.plots: dict[str, pd.DataFrame] = {}
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def add_rates(self, rates: pd.DataFrame, grid: markup.Grid) -> None:
        self._add_table("summary", rates, grid)
        self.plots["forest"] = rates

    def add_comparisons(self, baseline: str | None, within: str | None) -> None:
        with self._unless_too_large("comparisons"):
            table = summary.comparisons(self.study, self.alpha, baseline=baseline, within=within)
            if len(table):
                self._add_table("comparisons", table, comparisons_grid(table, self.alpha))

    def add_generations(self, population: int | None) -> None:
        """Add the curves and Koza's effort, and say which groups lack what they take."""
        for name, make in (
            ("success_curves", summary.success_curves),
            ("fitness_curves", summary.fitness_curves),
        ):
            with self._unless_too_large(name):
                self._add_curves(name, make(self.study, self.alpha))
        with self._unless_too_large("effort"):
            table = summary.efforts(self.study, self.alpha, population=population)
            if len(table):
                self._add_table("effort", table, efforts_grid(table, self.alpha))
        groups = self.study.groups
        timed = [group for group in groups if group.success_generations is not None]
        if population is None and any(group.population is None for group in timed):
            self.notes.append("Koza's effort needs the population size: add --population")
        if population is not None and not timed:
            self.warnings.append("there is no effort table, as no file says when runs succeeded")
        if population is not None and {group.population for group in timed} - {None, population}:
            self.warnings.append("a bank's own population size is used in place of --population")

    def write(self, out: Path) -> None:
        out.mkdir(parents=True, exist_ok=True)
        present = [file for file in sorted(out.iterdir()) if FILE_NAMES.fullmatch(file.name)]
        inputs = {file.resolve() for file in self.study.files}
        for file in present:
            if file.resolve() in inputs:
                raise ValueError(f"{file} is an input, and --out would overwrite it")
        with TemporaryDirectory(dir=out, prefix=".unfinished-") as scratch:
            for name, text in self.texts.items():
                Path(scratch, name).write_text(text, encoding="utf-8", newline="\n")
            self._draw(Path(scratch))
            written = [file.replace(out / file.name) for file in sorted(Path(scratch).iterdir())]
        self.notes.append(f"wrote {listing(dict.fromkeys(f.stem for f in written))} to {out}")
        if stale := [file.name for file in present if file not in written]:
            self.warnings.append(f"{out} still holds {listing(stale)} from an earlier summary")

    def _add_table(self, name: str, table: pd.DataFrame, grid: markup.Grid) -> None:
        self.texts[f"{name}.csv"] = as_csv(table.to_dict("records"))
        self.texts[f"{name}.md"] = markup.markdown(grid)
        self.texts[f"{name}.tex"] = markup.latex(grid)

    def _add_curves(self, name: str, curves: pd.DataFrame) -> None:
        if curves.empty:
            return
        self.texts[f"{name}.csv"] = as_csv(curves.to_dict("records"))
        self.plots[name] = curves
        shown = set(curves["group"])
        if absent := [group.name for group in self.study.groups if group.name not in shown]:
            self.notes.append(f"{name} leaves out {listing(absent)}, for lack of generations")
        if "mean" in curves and curves["mean"].isna().any():
            self.warnings.append("mean fitness has gaps where a run's fitness is NaN or infinite")

    def _draw(self, folder: Path) -> None:
        from success_rates.render import plots, style

        drawings: dict[str, Callable[[pd.DataFrame], plots.Figure]] = {
            "forest": plots.forest_plot,
            "success_curves": lambda curves: plots.success_plot(curves, self.alpha),
            "fitness_curves": lambda curves: plots.fitness_plot(curves, self.alpha),
        }
        if len(self.study.groups) > plots.MOST_GROUPS:
            self.warnings.append(f"no plots: they hold at most {plots.MOST_GROUPS} groups")
            return
        with plots.literal_text(), warnings.catch_warnings(record=True) as raised:
            warnings.filterwarnings("always", "Glyph")
            for name, numbers in self.plots.items():
                figure = drawings[name](numbers)
                style.save(figure, folder / f"{name}.pdf")
                figure.set_layout_engine("none")  # laying out many panels is most of the work
                style.save(figure, folder / f"{name}.png")
        self.warnings += dict.fromkeys(
            "the plots' fonts lack some characters of the group names"
            if str(warning.message).startswith("Glyph")
            else f"while plotting: {warning.message}"
            for warning in raised
        )

    @contextmanager
    def _unless_too_large(self, name: str) -> Iterator[None]:
        try:
            yield
        except summary.TooLargeError as error:
            self.warnings.append(f"no {name}: {error}")
