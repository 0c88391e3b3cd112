"""Estimates as dots with whiskers. Series differ in shape as well as in colour."""

from io import BytesIO
from itertools import cycle
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from cardproof.base.figures import Plot

_SHAPES = "os^Dv"
_COLOURS = ("#0072b2", "#d55e00", "#007a59", "#000000", "#a8558a")
_WIDTH = 4.6  # inches: narrow, so that the labels can still be read on a phone
_STYLE: Any = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "cardproof",
    "text.parse_math": False,
}


def as_svg(plot: Plot) -> bytes:
    labels, series = list(plot.rows), plot.series
    wrapped = [fill(label, 22) for label in labels]
    row_height = max(0.12 + 0.09 * len(series), 0.17 * max(label.count("\n") + 1.5 for label in wrapped))
    with rc_context(_STYLE):
        figure = Figure(figsize=(_WIDTH, 1.0 + row_height * len(labels)), layout="constrained")
        axes = figure.subplots()
        for index, (name, shape, colour) in enumerate(zip(series, cycle(_SHAPES), cycle(_COLOURS))):
            shift = 0.7 * ((index + 0.5) / len(series) - 0.5)
            found = [(y + shift, e) for y, label in enumerate(labels) if (e := plot.rows[label].get(name))]
            axes.errorbar(
                [e.value for _, e in found],
                [y for y, _ in found],
                xerr=[[abs(e.value - e.low) for _, e in found], [abs(e.high - e.value) for _, e in found]],
                fmt=shape,
                color=colour,
                markersize=4.5,
                elinewidth=1.2,
                capsize=2,
                label=name,
                clip_on=False,
            )
        if plot.line:
            axes.axvline(plot.line[1], color="#444444", linestyle="--", linewidth=1, label=plot.line[0])
        if plot.logarithmic:
            axes.set_xscale("log")
            axes.minorticks_off()
        else:
            axes.set_xlim(left=min(0, *(e.low for row in plot.rows.values() for e in row.values() if e)))
        axes.xaxis.set_major_formatter(
            PercentFormatter(1) if plot.in_percent else StrMethodFormatter("{x:,.10g}")
        )
        axes.set_yticks(range(len(labels)), wrapped)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        for y in range(1, len(labels), 2):
            axes.axhspan(y - 0.5, y + 0.5, color="#f0f0ec", zorder=0)
        axes.set_xlabel(plot.unit)
        axes.tick_params(axis="y", length=0, pad=6)
        axes.tick_params(axis="x", labelsize=8.5)
        axes.grid(axis="x", color="#d0d0d0", linewidth=0.6)
        axes.spines[["top", "right", "left"]].set_visible(False)
        if len(series) > 1 or plot.line:
            figure.legend(loc="outside upper center", ncols=3, frameon=False)
        picture = BytesIO()
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()
