"""One look at the code and the files of all players in a study."""

from functools import cache

from hexlab.identity.compiled import drop_stale_code
from hexlab.identity.fingerprint import Fingerprint, Readings, fingerprint
from hexlab.identity.named_files import ContentReader, content_of


class Inspector:
    """It reads each value and each file once, however many conditions a study has."""

    def __init__(self) -> None:
        self.content_of: ContentReader = cache(content_of)
        self._readings: Readings = {}
        # The objects are kept, so that their ids stay their own.
        self._found: dict[tuple[int, ...], tuple[Fingerprint, object]] = {}

    @property
    def fingerprints(self) -> list[Fingerprint]:
        return [found for found, _ in self._found.values()]

    def fingerprint(self, *objects: object) -> Fingerprint:
        key = tuple(map(id, objects))
        if key not in self._found:
            found = fingerprint(*objects, earlier=self._readings)
            drop_stale_code(found.remembering)
            self._found[key] = found, objects
        return self._found[key][0]
