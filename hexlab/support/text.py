"""The one place where a user's file becomes text."""

from collections.abc import Sequence
from pathlib import Path

import charset_normalizer

from hexlab.errors import HexlabError

ENCODINGS = ("utf_8", "utf_16", "gb18030")  # GB18030 contains GB2312 and GBK


def decode(data: bytes, source: str, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text in the first of the encodings that fits, without a byte-order mark."""
    readings = charset_normalizer.from_bytes(data, cp_isolation=list(encodings), threshold=1.0)
    for encoding in encodings:
        for reading in readings:
            if encoding in reading.could_be_from_charset or not data:
                return str(reading)
    raise HexlabError(f"{source}: not text in UTF-8, UTF-16 or GB2312")


def read_text(path: Path, *, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes=max_bytes), str(path))


def read_bytes(path: Path, *, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise HexlabError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise HexlabError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    return data
