"""One look at a player's code and files."""

from hexlab.identity.bundle import Packer
from hexlab.identity.compiled import drop_stale_code
from hexlab.identity.fingerprint import Fingerprint, Readings, fingerprint
from hexlab.identity.module_space import ModuleSpace
from hexlab.identity.named_files import ContentReader


class Inspector:
    """It reads each value of one module space once, however many conditions a study has.

    With `is_as_imported`, no script has run that could have replaced a value of a module.
    """

    def __init__(
        self, space: ModuleSpace, content_of: ContentReader, *, is_as_imported: bool
    ) -> None:
        self.space, self.content_of, self._is_as_imported = space, content_of, is_as_imported
        self._readings: Readings = {}
        # The objects are kept, so that their ids stay their own.
        self._found: dict[tuple[int, ...], tuple[Fingerprint, Packer, object]] = {}

    def inspect(self, *objects: object) -> tuple[Fingerprint, Packer]:
        """Return the fingerprint of the objects, and what packs them for another process."""
        key = tuple(map(id, objects))
        if key not in self._found:
            found = fingerprint(*objects, earlier=self._readings)
            drop_stale_code(found.remembering)
            self.space.sources.follow_imports(found.modules)
            packer = Packer(self.space, found, is_as_imported=self._is_as_imported)
            self._found[key] = found, packer, objects
        return self._found[key][:2]
