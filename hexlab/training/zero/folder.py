"""A training's folder. `state.pt` is replaced last, so a kill loses one generation at most."""

import csv
import io
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hexlab.config.paths import with_absolute_paths
from hexlab.errors import HexlabError
from hexlab.support.files import LoadedFile, replace_file
from hexlab.support.outputs import Outputs
from hexlab.support.paths import with_short_paths
from hexlab.training.zero.curves import curves_png
from hexlab.training.zero.history import Generation, best_generation, table
from hexlab.training.zero.settings import FIXED, TrainingSettings

FORMAT_VERSION = 1
BEST = "best.onnx"
_STATE = "state.pt"


class TrainingFolder:
    def __init__(self, path: Path, settings: TrainingSettings, start_digest: str | None) -> None:
        self.path, self._settings = path, settings
        self._fixed = settings.model_dump(include=set(FIXED))
        self._fixed["start_from"] = start_digest or settings.start_from

    def weights(self, generation: int) -> Path:
        return self.path / "weights" / f"{generation:04}.onnx"

    def ratings(self, generation: int) -> Path:
        """The run folder with the games by which that generation is rated."""
        return self.path / "ratings" / f"{generation:04}"

    def open(self) -> tuple[list[Generation], dict[str, Any] | None]:
        """The history so far, and the learner's state if there is one."""
        history, learner = [], None
        if (self.path / _STATE).exists():
            state = self._read_state()
            for key, was in state["fixed"].items():
                if was != self._fixed[key]:
                    raise HexlabError(
                        f"{self.path} holds another training: {key} was {was} and is now "
                        f"{self._fixed[key]}.\nChoose another folder for this one, with out=FOLDER."
                    )
            history, learner = [Generation(**each) for each in state["history"]], state["learner"]
        else:
            names = [BEST, "history.csv", "curves.png"]
            # A training that was stopped in its first generation has written both of these.
            if not ((self.path / "train.yaml").exists() and self.weights(0).parent.is_dir()):
                names += ["train.yaml", "weights"]
            for name in names:
                if (self.path / name).exists():
                    raise HexlabError(
                        f"out={self.path} has a {name} but no {_STATE}; choose another"
                    )
        self.weights(0).parent.mkdir(exist_ok=True)
        settings = with_absolute_paths(self._settings.model_dump(exclude={"out"}), [Path.cwd()])
        settings["out"] = with_short_paths(self._settings.folder)
        self._outputs = Outputs(self.path, owns_all=bool(history))
        self._outputs.write_settings("train.yaml", settings)
        return history, learner

    def save(self, history: list[Generation], learner: dict[str, Any]) -> None:
        state, content = [asdict(each) for each in history], io.BytesIO()
        header = {"format_version": FORMAT_VERSION, "fixed": self._fixed}
        torch.save(header | {"history": state, "learner": learner}, content)
        replace_file(self.path / _STATE, content.getvalue())

    def report(self, history: list[Generation]) -> list[dict[str, Any]]:
        """Write the table; after a rating, also the best weights and the plot."""
        rows, text = table(history), io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [rows[0], *([value and round(value, 4) for value in row.values()] for row in rows)]
        )
        self._outputs.write("history.csv", text.getvalue())
        if any(each.matches for each in history):
            best = LoadedFile.read(self.weights(best_generation(history)))
            replace_file(self.path / BEST, best.content)
            size, playouts = self._settings.main_size, self._settings.rating_playouts
            title = f"Each generation with {playouts} evaluations per move, on {size}x{size}"
            self._outputs.write("curves.png", curves_png(rows, title))
        return rows

    def _read_state(self) -> Any:
        try:
            state = torch.load(self.path / _STATE, map_location="cpu", weights_only=True)
            version = state["format_version"]
        except Exception as error:  # PyTorch's, pickle's or zipfile's
            raise HexlabError(
                f"{self.path / _STATE} is damaged; begin again in another folder, "
                f"with start_from={self.path / BEST}"
            ) from error
        if version > FORMAT_VERSION:
            raise HexlabError(f"{self.path} has format version {version} and needs a newer hexlab")
        return state
