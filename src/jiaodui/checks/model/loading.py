"""From model folders to the scorer that runs them."""

import warnings
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from jiaodui.checks.model.checker import Scorer
from jiaodui.checks.model.masked import MaskedEncoder
from jiaodui.checks.model.plain import PlainScorer
from jiaodui.checks.model.score import RankedScorer
from jiaodui.errors import JiaoduiError, needs_extra
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.messages import tr
from jiaodui.runtime.devices import choose_device
from jiaodui.runtime.folder import ModelFolder, kind_of
from jiaodui.runtime.session import Model

_OTHER_KINDS = "jiaodui.checkers"
"""Entry points named after a folder's kind. Each takes the folders, the checks and the device."""


class Loaded(NamedTuple):
    scorer: Scorer | None
    """None if no check was asked for."""
    lexicon: Lexicon
    encoder: MaskedEncoder | None = None


def checks_of(paths: Sequence[Path]) -> list[str]:
    """Every check that the model has."""
    return ModelFolder(paths[0]).manifest.checks if kind_of(paths[0]) == "plome" else ["spelling", "grammar"]


def load_scorer(paths: Sequence[Path], checks: Collection[str] | None, device: str, *, fast: bool) -> Loaded:
    """`checks` is None for every check that the model has."""
    kind, *others = dict.fromkeys(map(kind_of, paths))
    if others or (kind == "plome" and len(paths) > 1):
        raise JiaoduiError(tr("only encoder-decoder models form an ensemble; give one model folder"))
    if kind != "plome":
        return Loaded(_of_another_kind(kind, paths, checks, device), Lexicon(Usage.empty()))
    folder = ModelFolder(paths[0])
    checks = folder.manifest.checks if checks is None else checks
    if "grammar" in checks and "grammar" not in folder.manifest.checks:
        if "spelling" not in checks:
            raise JiaoduiError(tr("this model has no grammar check"))
        warnings.warn(tr("this model has no grammar check; checking spelling only"), stacklevel=3)
    if not checks:
        return Loaded(None, Lexicon(Usage.read(folder)))
    if not folder.manifest.ranker:
        model = Model(folder, choose_device(device))
        return Loaded(PlainScorer(model, checks), Lexicon(Usage.read(folder)), MaskedEncoder(model))
    # Checking the built model's checksums needs no interpreter, so the tables are read meanwhile.
    with ThreadPoolExecutor(1) as beside:
        reading = beside.submit(Tables.read, folder)
        model, tables = Model(folder, choose_device(device)), reading.result()
    return Loaded(RankedScorer(folder, model, tables, checks, fast=fast), Lexicon(tables.general), MaskedEncoder(model))


def _of_another_kind(kind: str, paths: Sequence[Path], checks: Collection[str] | None, device: str) -> Scorer | None:
    entry = next(iter(entry_points(group=_OTHER_KINDS, name=kind)), None)
    if entry is None:
        raise JiaoduiError(
            tr("{path}: a model of the unknown kind {kind!r}; upgrade to open it", path=paths[0], kind=kind)
        )
    if checks is not None and not checks:
        return None
    with needs_extra("train", tr("a model of the kind {kind}", kind=kind)):
        scorer: Scorer = entry.load()(paths, checks or ("spelling", "grammar"), device)
    return scorer
