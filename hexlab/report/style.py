"""How every picture looks. Colours differ in lightness too, so that they survive in grey."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style

from hexlab.report.fonts import chinese_font, tell_of_missing_font
from hexlab.report.language import current_language, speaking

INK, MUTED, FAINT = "#1c2128", "#66707b", "#e3e6ea"
BLUE, ORANGE = "#17508f", "#e8923a"

_SETTINGS: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.titlesize": "medium",
    "figure.labelsize": "medium",
    "grid.color": FAINT,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "ps.fonttype": 42,
    "savefig.dpi": 300,
    "svg.hashsalt": "hexlab",  # the same picture gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a label with $ in it stays text
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}


@contextmanager
def plot_style(own: dict[str, Any] | None = None) -> Iterator[None]:
    """Build and save a `Figure` inside this. The settings in `own` come before hexlab's."""
    language, settings, font = current_language(), _SETTINGS | (own or {}), chinese_font()
    if language == "zh" and not font:
        tell_of_missing_font()
        language = "en"
    # Matplotlib takes each glyph from the first font that has it.
    settings["font.family"] = [*settings.get("font.family", ["sans-serif"]), *filter(None, [font])]
    with matplotlib.style.context(["default", settings]), speaking(language):
        yield


def users_settings() -> dict[str, Any]:
    """Those of Matplotlib's `rcParams` that differ from its defaults."""
    current, defaults = (
        dict.items(matplotlib.rcParams),
        dict(dict.items(matplotlib.rcParamsDefault)),
    )
    not_style = "backend", "interactive", "text.parse_math"
    return {k: v for k, v in current if v != defaults.get(k) and not k.startswith(not_style)}
