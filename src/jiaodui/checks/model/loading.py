"""From model folders to the checker that runs them."""

import warnings
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple, Protocol

from jiaodui.checks.model.edited.examiner import Knowledge
from jiaodui.checks.model.edited.rankers import EditedRankers
from jiaodui.checks.model.masked import MaskedEncoder
from jiaodui.checks.model.ranked import RankedChecker
from jiaodui.checks.model.spelling.plain import PlainChecker
from jiaodui.errors import JiaoduiError, needs_extra
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.messages import tr
from jiaodui.runtime.devices import choose_device
from jiaodui.runtime.folder import ModelFolder, kind_of
from jiaodui.runtime.session import Model
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

_OTHER_KINDS = "jiaodui.checkers"
"""Entry points named after a folder's kind. Each takes the folders, the checks and the device."""


class SentenceChecker(Protocol):
    longest: int
    simplified_only: bool
    works_harder_at_high: bool
    """Otherwise `check` gives the same at every sensitivity."""

    def check(self, sentence: str, language: Language, sensitivity: str) -> list[Edit]:
        """Edits that may overlap, of which `accepts` has yet to choose."""

    def accepts(self, edit: Edit, sensitivity: str) -> bool: ...


class Loaded(NamedTuple):
    checker: SentenceChecker | None
    """None if no check was asked for."""
    lexicon: Lexicon
    encoder: MaskedEncoder | None = None
    edited: EditedRankers | None = None
    """If there are such rankers, `checker` is a RankedChecker."""


def checks_of(paths: Sequence[Path]) -> list[str]:
    """Every check that the model has."""
    if kind_of(paths[0]) != "plome":
        return ["spelling", "grammar"]
    return [*dict.fromkeys(["spelling", *ModelFolder(paths[0]).manifest.rankers])]


def load_checker(paths: Sequence[Path], checks: Collection[str] | None, device: str, *, fast: bool) -> Loaded:
    """`checks` is None for every check that the model has."""
    kind, *others = dict.fromkeys(map(kind_of, paths))
    if others or (kind == "plome" and len(paths) > 1):
        raise JiaoduiError(tr("only encoder-decoder models form an ensemble; give one model folder"))
    if kind != "plome":
        return Loaded(_of_another_kind(kind, paths, checks, device), Lexicon(Usage.empty()))
    folder = ModelFolder(paths[0])
    rankers = folder.manifest.rankers
    checks = {"spelling", *rankers} if checks is None else checks
    if "grammar" in checks and "grammar" not in rankers:
        if "spelling" not in checks:
            raise JiaoduiError(tr("this model has no grammar check"))
        warnings.warn(tr("this model has no grammar check; checking spelling only"), stacklevel=3)
    if not checks:
        return Loaded(None, Lexicon(Usage.read(folder)))
    # Checking the built model's checksums needs no interpreter, so the tables are read meanwhile.
    with ThreadPoolExecutor(1) as beside:
        reading = beside.submit(Usage.read, folder)
        model, usage = Model(folder, choose_device(device)), reading.result()
    if not rankers:
        return Loaded(PlainChecker(model), Lexicon(usage), MaskedEncoder(model))
    checker, edited = RankedChecker(folder, model, usage, checks, fast=fast), None
    if folder.manifest.edited:
        knowledge = Knowledge(model, usage, Fields.read(folder.path), checker.cascades)
        edited = EditedRankers(folder, knowledge, checks, fast=fast)
    return Loaded(checker, Lexicon(usage), MaskedEncoder(model), edited)


def _of_another_kind(
    kind: str, paths: Sequence[Path], checks: Collection[str] | None, device: str
) -> SentenceChecker | None:
    entry = next(iter(entry_points(group=_OTHER_KINDS, name=kind)), None)
    if entry is None:
        raise JiaoduiError(
            tr("{path}: a model of the unknown kind {kind!r}; upgrade to open it", path=paths[0], kind=kind)
        )
    if checks is not None and not checks:
        return None
    with needs_extra("train", tr("a model of the kind {kind}", kind=kind)):
        checker: SentenceChecker = entry.load()(paths, checks or ("spelling", "grammar"), device)
    return checker
