"""Presents a race as a Markdown table and as a plot."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .race import MAIN_SET, Result


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def results_table(results: Mapping[str, Result], yardstick: str) -> str:
    """Times are also given as a ratio to the system named `yardstick`."""
    rows = {name: _figures(result, results[yardstick]) for name, result in results.items()}
    return markdown(["System", *rows[yardstick]], ([n, *row.values()] for n, row in rows.items()))


def _figures(result: Result, yardstick: Result) -> dict[str, str]:
    scores = result.scores
    words = scores[MAIN_SET].words
    reads = words.reported > 0

    def percent(*shares: float) -> str:
        return " / ".join(f"{100 * share:.1f}" for share in shares) if reads else "-"

    figures = {
        "ms": f"{result.milliseconds:.0f}",
        "Time ratio": f"{result.milliseconds / yardstick.milliseconds:.3f}",
        "icdar2015 words P / R / F1": percent(words.precision, words.recall, words.f1),
        "icdar2015 patch F1": f"{100 * scores[MAIN_SET].patches.f1:.1f}",
    }
    if "total-text" in scores:
        figures["total-text F1"] = percent(scores["total-text"].words.f1)
    if "svt" in scores:
        figures["svt recall"] = percent(scores["svt"].words.recall)
    if blank := scores.get("no-signs"):
        alarms = f"{blank.false_text if reads else '-'} / {blank.false_regions}"
        figures[f"no-signs text / region, of {blank.sign_free}"] = alarms
    return figures


def plot(results: Mapping[str, Result], file: Path) -> None:
    """Word F1 against time, for the systems that read."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        if (words := result.scores[MAIN_SET].words).reported:
            point = result.milliseconds, 100 * words.f1
            ours = name.startswith("signcrf")
            axes.plot(*point, "o" if ours else "s", color="#0b5394" if ours else "#555555")
            offset = (-4, 8) if name.endswith(("int8", "small")) else (-4, -14)
            axes.annotate(name, point, xytext=offset, textcoords="offset points")
    axes.margins(x=0.25, y=0.15)
    axes.set(xlim=(0, None), xlabel="Milliseconds a frame, one thread", ylabel="Word F1 (%)")
    axes.set_title("ICDAR 2015: higher and further left is better")
    axes.grid(alpha=0.3)
    figure.savefig(file, dpi=110)
