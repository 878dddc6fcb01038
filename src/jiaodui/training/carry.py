"""Gives an encoder that was trained a little further the ranker and the tables of the model that it started from."""

import shutil
from pathlib import Path

from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ENCODER_FILES, RANKER_FILES, ModelFolder, sha256_of


def carry_rankers(start: ModelFolder, tuned: ModelFolder, output: Path, usage: Usage | None = None) -> None:
    """`output` may be the tuned encoder's own folder. `usage` takes the place of the start's counts."""
    ranker = start.manifest.ranker
    names = (*ENCODER_FILES, *(RANKER_FILES if ranker else ()))
    for name in names:
        source = (tuned if name in ENCODER_FILES else start).file(name)
        if source.resolve() != (output / name).resolve():
            shutil.copyfile(source, output / name)
    if usage:
        usage.write(output)
    files = {name: sha256_of(output / name) for name in names}
    carried = ranker and ranker.carried_to(tuned.manifest.encoder_hash)
    tuned.manifest.model_copy(update={"files": files, "ranker": carried}).write(output)
