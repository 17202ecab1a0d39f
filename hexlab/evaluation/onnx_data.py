"""The external data of an ONNX model. PyTorch writes the weights into `NAME.onnx.data`."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from hexlab.errors import HexlabError
from hexlab.support.files import MAX_BYTES, LoadedFile
from hexlab.support.paths import absolute
from hexlab.support.text import read_bytes

# The protobuf of a tensor's entry {key: "location", value: FILE}, up to the length of FILE.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x01-\x7f]|[\x80-\xff][\x01-\x7f])")


def with_external_data(model: LoadedFile) -> LoadedFile:
    """The model, with the files that it names. They are read from beside the model."""
    names = set()
    for entry in _LOCATION.finditer(model.content):
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(entry[1]))
        names.add(model.content[entry.end() : entry.end() + length].decode(errors="replace"))
    companions, room = [], MAX_BYTES
    for name in sorted(names):
        parts = PurePosixPath(name.replace("\\", "/")).parts
        if not parts or parts[0] == "/" or ".." in parts or ":" in name or "\0" in name:
            raise HexlabError(f"{model.path} keeps its weights outside its own folder, in {name!r}")
        try:
            data = read_bytes(absolute(model.path).parent.joinpath(*parts), max_bytes=room)
        except HexlabError as error:
            raise HexlabError(f"{model.path} needs its weights beside it: {error}") from None
        companions.append(("/".join(parts), data))
        room -= len(data)
    return replace(model, companions=tuple(companions))
