"""A figure on its way into a file, or to the user."""

from contextlib import nullcontext
from io import BytesIO
from typing import Any

from matplotlib import rcParams, rcParamsDefault
from matplotlib.figure import Figure
from matplotlib.text import Text

from hexlab.report.fonts import drawable
from hexlab.report.style import plot_style, users_settings


def with_drawable_text(figure: Figure) -> Figure:
    for text in figure.findobj(Text):
        text.set_text(drawable(text.get_text()))
    return figure


class PlotFigure(Figure):
    """It is saved in the style in which it was made: at print resolution, with no Type 3 font."""

    #: The user's `rcParams` at the time when the figure was handed out.
    own_settings: dict[str, Any] | None = None

    def savefig(self, *arguments: Any, **options: Any) -> None:
        own = self.own_settings
        with nullcontext() if own is None else plot_style(own | users_settings()):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """Without pyplot, a notebook would show only the figure's name."""
        self.savefig(content := BytesIO(), format="png", dpi=120)
        return content.getvalue()


def handed_out(figure: Figure, own_settings: dict[str, Any]) -> Figure:
    """To be called inside `plot_style`. The figure's size follows that of its letters."""
    assert isinstance(figure, PlotFigure)
    scale = rcParams["font.size"] / rcParamsDefault["font.size"]
    figure.set_size_inches(own_settings.get("figure.figsize", scale * figure.get_size_inches()))
    figure.draw_without_rendering()  # makes the ticks while the style is in force
    figure.own_settings = own_settings
    return figure
