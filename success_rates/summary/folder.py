"""The files that `summarize --out` writes: the tables first, then the plots, and the page last."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from success_rates.render import markup, style
from success_rates.render.charts.chart import Chart
from success_rates.spreadsheet import frame_as_csv
from success_rates.summary.charts import KINDS, TooLargeError, make_chart
from success_rates.summary.destination import Destination
from success_rates.summary.exhibits import CURVES, TABLES, Exhibit, exhibits, frame_of
from success_rates.summary.page import summary_page
from success_rates.summary.provenance import Inputs
from success_rates.summary.remarks import Remarks
from success_rates.summary.results import Results
from success_rates.wording import listing

MOST_LISTED_RUNS = 1_000_000  # about as many as a spreadsheet opens
TALLEST_PRINTED = 12  # inches; a taller figure is for the screen, and needs fewer pixels


def write_folder(
    results: Results,
    remarks: Remarks,
    inputs: Inputs,
    folder: Path,
    progress: Callable[[str], object],
) -> list[Path]:
    parts, charts, texts = exhibits(results), _charts(results, remarks), {}
    for name, table in ((name, part.table) for name, part in parts.items() if part.table):
        texts[f"{name}.md"], texts[f"{name}.tex"] = markup.markdown(table), markup.latex(table)
    for name in (*TABLES, *CURVES, "runs"):
        if name == "runs" and len(results.table.runs) > MOST_LISTED_RUNS:
            remarks.notes.append(f"runs.csv is left out above {MOST_LISTED_RUNS:,} rows")
        elif len(rows := frame_of(results, name)):
            texts[f"{name}.csv"] = frame_as_csv(rows)
    parts.setdefault("comparisons", Exhibit(TABLES["comparisons"][0]))  # it may be a CSV only
    parts["runs"] = Exhibit("Each run as it was counted")
    plots = [f"{name}.{suffix}" for name in charts for suffix in ("pdf", "png")]

    destination = Destination(folder, [*texts, *plots, "summary.html"], results.table.files)
    names = destination.names
    destination.clear()
    for name, text in texts.items():
        destination.write(name, text)
    for number, (name, chart) in enumerate(charts.items(), 1):
        progress(f"the tables are in {folder}; drawing {name}, plot {number} of {len(charts)}")
        pdf, png = _drawn(chart, KINDS[name][0], remarks.warn)
        destination.write(f"{name}.pdf", pdf)
        destination.write(f"{name}.png", png)
        parts[f"{name}.png"] = Exhibit(KINDS[name][0], png=png, note=chart.note.strip())
    destination.write("summary.html", summary_page(results, remarks, inputs, parts, folder, names))

    remarks.notes.append(f"wrote {len(names)} files; open {folder / 'summary.html'} to see them")
    if stale := [file.name for file in destination.earlier if file.name not in names]:
        remarks.notes.append(f"removed {listing(stale)}, of an earlier summary, from {folder}")
    if others := [file.name for file in destination.others]:
        remarks.warn(f"{folder} still holds {listing(others)}, which this summary did not write")
    return [folder / name for name in names]


def _charts(results: Results, remarks: Remarks) -> dict[str, Chart]:
    charts = {}
    for kind in KINDS:
        try:
            if chart := make_chart(results, kind):
                charts[kind] = chart
        except TooLargeError as error:
            remarks.warn(f"no plots for {kind}: {error}")
    return charts


def _drawn(chart: Chart, title: str, warn: Callable[[str], None]) -> tuple[bytes, bytes]:
    pdf, png = io.BytesIO(), io.BytesIO()
    with style.journal_style(), warnings.catch_warnings(record=True) as raised:
        warnings.filterwarnings("always", "Glyph")
        figure = Figure()
        chart.fill(figure)
        # Laying out is most of the work, and saving would do it again for each file.
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        matplotlib.rcParams["figure.constrained_layout.use"] = False
        figure.set_layout_engine(None)
        figure.savefig(pdf, format="pdf", metadata={"Subject": title, "CreationDate": None})
        dpi = 120 if figure.get_figheight() > TALLEST_PRINTED else None
        figure.savefig(png, format="png", dpi=dpi, metadata={"Description": title})
    for warning in raised:
        if str(warning.message).startswith("Glyph"):
            warn("the plots' fonts lack some characters of the group names")
        elif not issubclass(warning.category, DeprecationWarning):
            warn(f"while plotting: {warning.message}")
    return pdf.getvalue(), png.getvalue()
