"""How every picture looks. Colours differ in lightness too, so that they survive in grey."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.font_manager import fontManager

INK, MUTED, FAINT = "#1c2128", "#66707b", "#e3e6ea"
BLUE, ORANGE = "#17508f", "#e8923a"

# For Linux, Windows and macOS. Matplotlib takes each glyph from the first font that has it.
_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",  # the only face of Noto's collection that older Matplotlibs see
    "Noto Sans SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
)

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
    "font.size": 10,
    "grid.color": FAINT,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.hashsalt": "hexlab",  # the same picture gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a label with $ in it stays text
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Build and save a `Figure` inside this; the caller's own settings are back afterwards."""
    installed = {font.name for font in fontManager.ttflist}
    chinese = [name for name in _CHINESE_FONTS if name in installed]
    settings = _SETTINGS | {"font.family": ["DejaVu Sans", *chinese[:1]]}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # it is drawn as a box
        yield
