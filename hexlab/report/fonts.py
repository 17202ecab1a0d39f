"""Finding a font for Chinese text. Without one, Matplotlib would draw empty boxes."""

import logging
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib.font_manager import findSystemFonts, fontManager

# For Windows, Linux and macOS. TrueType fonts come first, since every reader of PDF takes them.
_CHINESE_FONTS = (
    *("Microsoft YaHei", "SimHei", "SimSun"),
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Arial Unicode MS", "Hiragino Sans GB"),
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC"),
    "Noto Sans CJK JP",  # the only face of Noto's collection that older Matplotlibs see
)
_WIDE_CHARACTER = re.compile("[\u2e80-\U0003ffff]")


@cache
def chinese_font() -> str | None:
    if not (found := _first_listed()):
        # Matplotlib's own list does not know a font that was installed after it was made.
        for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
            with suppress(Exception):  # a font file can be broken in many ways
                fontManager.addfont(file)
    return found or _first_listed()


def drawable(text: str) -> str:
    """Without a font for it, a Chinese character is written as its code."""
    if chinese_font() or not _WIDE_CHARACTER.search(text):
        return text
    tell_of_missing_font()
    return _WIDE_CHARACTER.sub(lambda found: f"U+{ord(found[0]):X} ", text).rstrip()


@cache
def tell_of_missing_font() -> None:
    logging.getLogger("hexlab").warning(
        "no Chinese font is installed, so the plots have no Chinese text. Install one, as by "
        "`sudo apt install fonts-wqy-microhei`, and then run `hexlab report` on the run's folder."
    )


def _first_listed() -> str | None:
    fonts = (font for font in fontManager.ttflist if font.name in _CHINESE_FONTS)
    installed = {font.name for font in fonts if Path(font.fname).exists()}
    return next((name for name in _CHINESE_FONTS if name in installed), None)
