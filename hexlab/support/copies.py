"""Independent copies of an object."""

import io
import pickle

import cloudpickle


class Original:
    """An object as it was at one moment. Its copies share their classes with it.

    cloudpickle alone would rewrite a script's class each time that it loads the object. The class's
    methods would then no longer see the script's global values.
    """

    def __init__(self, value: object) -> None:
        classes: list[type] = []

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, each: object) -> int | None:
                if not isinstance(each, type):
                    return None
                classes.append(each)
                return len(classes) - 1

        Pickler(file := io.BytesIO()).dump(value)
        self._pickled, self._classes = file.getvalue(), classes

    def copy(self) -> object:
        classes = self._classes

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, number: int) -> type:
                return classes[number]

        return Unpickler(io.BytesIO(self._pickled)).load()
