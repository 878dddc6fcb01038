"""Gives an encoder that was trained a little further the rankers and the tables of the model that it started from."""

import shutil
from pathlib import Path

from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ENCODER_FILES, ModelFolder, sha256_of


def carry_rankers(start: ModelFolder, tuned: ModelFolder, output: Path, usage: Usage | None = None) -> None:
    """`output` may be the tuned encoder's own folder. `usage` takes the place of the start's counts."""
    for name in start.manifest.files:
        source = (tuned if name in ENCODER_FILES else start).path / name
        if source.resolve() != (output / name).resolve():
            shutil.copyfile(source, output / name)
    if usage:
        usage.write(output)
    records = {
        f"{check}_ranker": record.model_copy(
            update={"encoder": tuned.manifest.encoder_hash, "carried_from": record.carried_from or record.encoder}
        )
        for check, record in start.manifest.rankers.items()
    }
    files = {name: sha256_of(output / name) for name in start.manifest.files}
    tuned.manifest.model_copy(update={"files": files, "edited": start.manifest.edited, **records}).write(output)
