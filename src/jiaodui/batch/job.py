"""One run over a corpus: stage its texts, check what is not done, and write every file in its order."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from jiaodui.batch.cluster import check_shards
from jiaodui.batch.corpus import FORMATS, Columns, CorpusFile, to_json
from jiaodui.batch.shards import Shards
from jiaodui.checks.glossary.file import read_glossary
from jiaodui.errors import JiaoduiError
from jiaodui.proofreader import Proofreader, model_checks
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.runtime.folder import MANIFEST, SHIPPED, sha256_of
from jiaodui.settings import Settings
from jiaodui.text.language import language_of_locale
from jiaodui.text.saving import replacing

WORK = "_jiaodui"
SET_ASIDE = "set-aside.log"


class _File(NamedTuple):
    path: Path
    corpus: CorpusFile
    target: Path


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except (JiaoduiError, UnicodeError) as error:
        raise JiaoduiError(f"{path}: {error}") from None


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _plan(source: Path, target: Path, columns: Columns, encoding: str | None) -> list[_File]:
    if not source.exists():
        raise JiaoduiError(f"{source}: no such file or folder")
    if target.resolve().is_relative_to(source.resolve()):
        raise JiaoduiError("OUT must not be IN or lie inside it")
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    root = source if source.is_dir() else source.parent
    inputs = {_identity(path) for path in found if path.is_file()}
    files: dict[Path, _File] = {}
    for path in found:
        name = path.relative_to(root)
        hidden = path != source and any(part.startswith(("_", ".")) for part in name.parts)
        if path.is_file() and path.suffix.lower() in FORMATS and not hidden:
            with _about(path):
                corpus = FORMATS[path.suffix.lower()](path, columns, encoding)
            output = target if target.suffix in FORMATS else target / name.with_suffix(corpus.suffixes[0])
            if output.suffix not in corpus.suffixes:
                raise JiaoduiError(f"{path} can be written as {' or '.join(corpus.suffixes)}, not as {output.suffix}")
            if output in files or (output.exists() and _identity(output) in inputs):
                raise JiaoduiError(f"{output} would be overwritten by the output for {path}; choose another OUT")
            files[output] = _File(path, corpus, output)
    if not files:
        raise JiaoduiError(f"{source}: no file here ends in {', '.join(FORMATS)}")
    return [*files.values()]


def _keywords(settings: Settings) -> dict[str, Any]:
    """For `Proofreader` on any node, which has its own locale and may lack the glossary's file."""
    models = [settings.model] if isinstance(settings.model, Path) else settings.model
    return {
        "checks": model_checks(models) if settings.checks is None else settings.checks,
        "sensitivity": settings.sensitivity or "low",
        "glossary": dict(read_glossary(settings.glossary)) if settings.glossary else None,
        "model": [str(model.resolve()) for model in models] if models else None,
        "fast": settings.fast,
        "device": "cpu" if settings.device == "auto" else settings.device,
        "language": language_of_locale() if settings.language == "auto" else settings.language,
    }


def _good_texts(file: _File, set_aside: TextIO, counts: dict[str, int]) -> Iterator[str]:
    first_fault, good = "", 0
    for number, stored, text, fault in file.corpus.records():
        counts["set aside" if fault else "records"] += 1
        if fault:
            first_fault = first_fault or fault
            set_aside.write(to_json({"path": str(file.path), "row": number, "reason": fault, "record": stored}) + "\n")
        else:
            good += 1
            yield text
    if not good and first_fault:
        raise JiaoduiError(f"no record can be read ({first_fault}); see --field and --encoding")


def run_batch(source: Path, target: Path, columns: Columns, settings: Settings, address: str | None) -> None:
    files, keywords = _plan(source, target, columns, settings.encoding), _keywords(settings)
    # Fails here, with its own message, on a wrong setting; and builds the model once for this node's workers.
    trial: dict[str, Any] = {**keywords, "device": "cpu"} if address else keywords
    Proofreader(**trial)
    models = [sha256_of(Path(model, MANIFEST)) for model in keywords["model"] or [SHIPPED]]
    work = target.with_name(f"{WORK}-{target.name}") if target.suffix in FORMATS else target / WORK
    work.mkdir(parents=True, exist_ok=True)
    shards = Shards(work / "shards", json.dumps([version("jiaodui"), keywords | {"model": models}], sort_keys=True))

    keys, counts = [], {"records": 0, "set aside": 0}
    with (work / SET_ASIDE).open("w", encoding="utf-8") as set_aside:
        for file in files:
            with _about(file.path):
                keys.append(shards.stage(_good_texts(file, set_aside, counts)))
    distinct = dict.fromkeys(key for own in keys for key in own)
    waiting = [key for key in distinct if not shards.is_done(key)]
    say(f"{counts['records']} records in {len(distinct)} shards, {len(distinct) - len(waiting)} already done")
    with ProgressBar("shards", len(waiting), logged=True) as bar:
        for key, edits in check_shards(shards, waiting, keywords, address) if waiting else ():
            shards.finish(key, edits)
            bar.advance(1)
    shards.forget_texts()

    for file, own in zip(files, keys, strict=True):
        file.target.parent.mkdir(parents=True, exist_ok=True)
        with _about(file.path), replacing(file.target) as draft:
            if shards.stage(record.text for record in file.corpus.records() if not record.fault) != own:
                raise JiaoduiError("changed while it was being checked; run again")
            file.corpus.write(draft, shards.edits(own))
    say(f"wrote {target}" + (f"; {counts['set aside']} set aside in {work / SET_ASIDE}" if counts["set aside"] else ""))
