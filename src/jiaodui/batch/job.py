"""One run over a corpus: stage its texts, check what is not done, and write every file in its order."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from jiaodui.batch.cluster import check_shards, pipeline_for
from jiaodui.batch.corpus import FORMATS, Columns, CorpusFile, Edits, Record, to_json
from jiaodui.batch.shards import Shards
from jiaodui.checks.glossary.file import read_glossary
from jiaodui.checks.own.file import parse_rules
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.proofreader import model_checks
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.reports.terminal import printable
from jiaodui.reports.totals import in_brief
from jiaodui.runtime.folder import MANIFEST, SHIPPED, sha256_of
from jiaodui.settings import Settings
from jiaodui.text.files import read_text
from jiaodui.text.language import language_of_locale
from jiaodui.text.saving import real_path, replacing

WORK = "_jiaodui"
REJECTS = "_rejects"
SET_ASIDE = "set-aside.log"


class _File(NamedTuple):
    path: Path
    corpus: CorpusFile
    target: Path
    rejects: Path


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
        raise JiaoduiError(tr("{path}: no such file or folder", path=source))
    if real_path(target).is_relative_to(source.resolve()):
        raise JiaoduiError(tr("OUT must not be IN or lie inside it"))
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    root = source if source.is_dir() else source.parent
    inputs = {_identity(path) for path in found if path.is_file()}
    files: dict[Path, _File] = {}
    skipped = []
    for path in found:
        name = path.relative_to(root)
        if path.is_dir() or (path != source and any(part.startswith(("_", ".")) for part in name.parts)):
            continue
        if path.suffix.lower() not in FORMATS:
            skipped.append(str(path))
            continue
        with _about(path):
            corpus = FORMATS[path.suffix.lower()](path, columns, encoding)
        if target.suffix in FORMATS:
            output, rejects = target, target.with_name(f"{REJECTS}-{target.stem}{path.suffix}")
        else:
            output, rejects = target / name.with_suffix(corpus.suffixes[0]), target / REJECTS / name
        if output.suffix not in corpus.suffixes:
            endings = " / ".join(corpus.suffixes)
            raise JiaoduiError(
                tr(
                    "{path} can be written as {endings}, not as {ending}",
                    path=path,
                    endings=endings,
                    ending=output.suffix,
                )
            )
        for written in (output, rejects):
            if written in files or (written.exists() and _identity(written) in inputs):
                raise JiaoduiError(
                    tr(
                        "{output} would be overwritten by the output for {path}; choose another OUT",
                        output=written,
                        path=path,
                    )
                )
        files[output] = _File(path, corpus, output, rejects)
    if not files:
        raise JiaoduiError(tr("{path}: no file here ends in {endings}", path=source, endings=", ".join(FORMATS)))
    if skipped:
        reason = tr("batch reads only {endings}", endings=", ".join(FORMATS))
        say(printable(tr("{names}: skipped: {reason}", names=in_brief(skipped), reason=reason)))
    return [*files.values()]


def _checked_text(rules: Path) -> str:
    parse_rules(text := read_text(rules), str(rules))
    return text


def _keywords(settings: Settings) -> dict[str, Any]:
    """For `pipeline_for` on any node, which has its own locale and may lack the files of the glossary and rules."""
    models = [settings.model] if isinstance(settings.model, Path) else settings.model
    # Left out where they are not set, so that a run begun before they existed can be resumed.
    choices = settings.model_dump(include={"profile", "select", "ignore"}, exclude_defaults=True)
    return {
        **choices,
        **({"corpus": settings.corpus_texts()} if settings.corpus else {}),
        **({"rules": _checked_text(settings.rules)} if settings.rules else {}),
        "checks": model_checks(models) if settings.checks is None else settings.checks,
        "sensitivity": settings.sensitivity or "low",
        "glossary": dict(read_glossary(settings.glossary)) if settings.glossary else None,
        "model": [str(model.resolve()) for model in models] if models else None,
        "fast": settings.fast,
        "device": "cpu" if settings.device == "auto" else settings.device,
        "language": language_of_locale() if settings.language == "auto" else settings.language,
    }


class _Sorter:
    """Parts the good records from those that are set aside."""

    def __init__(self, log: Path) -> None:
        self._log, self.good = log, 0
        self.set_aside: defaultdict[Path, set[int]] = defaultdict(set)
        """The records' numbers, by their file."""
        log.write_bytes(b"")

    def good_texts(self, file: _File) -> Iterator[str]:
        first_fault, before = "", self.good
        for record in file.corpus.records():
            if record.fault:
                first_fault = first_fault or record.fault
                self._set_aside(file, record, record.fault)
            else:
                self.good += 1
                yield record.text
        if self.good == before and first_fault:
            raise JiaoduiError(tr("no record can be read ({reason}); see --field and --encoding", reason=first_fault))

    def result(self, file: _File, results: Iterator[Edits | str], record: Record) -> Edits | None:
        if isinstance(result := next(results), str):
            self._set_aside(file, record, tr("checking it failed ({reason})", reason=result))
            return None
        return result

    def _set_aside(self, file: _File, record: Record, reason: str) -> None:
        self.set_aside[file.path].add(record.number)
        stored = record.text if record.stored is None else record.stored
        with self._log.open("a", encoding="utf-8") as log:
            print(to_json({"path": str(file.path), "row": record.number, "reason": reason, "record": stored}), file=log)


def run_batch(source: Path, target: Path, columns: Columns, settings: Settings, address: str | None) -> int:
    """Returns how many records were set aside."""
    files, keywords = _plan(source, target, columns, settings.encoding), _keywords(settings)
    # Fails here, with its own message, on a wrong setting; and builds the model once for this node's workers.
    trial: dict[str, Any] = {**keywords, "device": "cpu"} if address else keywords
    pipeline_for(trial)
    models = [sha256_of(Path(model, MANIFEST)) for model in keywords["model"] or [SHIPPED]]
    work = target.with_name(f"{WORK}-{target.name}") if target.suffix in FORMATS else target / WORK
    work.mkdir(parents=True, exist_ok=True)
    shards = Shards(work / "shards", json.dumps([version("jiaodui"), keywords | {"model": models}], sort_keys=True))

    keys, sorter = [], _Sorter(work / SET_ASIDE)
    for file in files:
        with _about(file.path):
            keys.append(shards.stage(sorter.good_texts(file)))
    distinct = dict.fromkeys(key for own in keys for key in own)
    waiting = [key for key in distinct if not shards.is_done(key)]
    done = len(distinct) - len(waiting)
    say(
        tr(
            "{records} records in {shards} shards, {done} already done",
            records=sorter.good,
            shards=len(distinct),
            done=done,
        )
    )
    with ProgressBar(tr("shards"), len(waiting), logged=True) as bar:
        for key, edits in check_shards(shards, waiting, keywords, address) if waiting else ():
            shards.finish(key, edits)
            bar.advance(1)
    shards.forget_texts()

    for file, own in zip(files, keys, strict=True):
        file.target.parent.mkdir(parents=True, exist_ok=True)
        with _about(file.path), replacing(file.target) as draft:
            if shards.stage(record.text for record in file.corpus.records() if not record.fault) != own:
                raise JiaoduiError(tr("changed while it was being checked; run again"))
            file.corpus.write(draft, partial(sorter.result, file, shards.edits(own)))
            # Before the output appears, so that no record is ever in neither.
            _write_rejects(file, sorter.set_aside[file.path])
    say(tr("wrote {path}", path=target))
    if count := sum(map(len, sorter.set_aside.values())):
        rejects = files[0].rejects if target.suffix in FORMATS else target / REJECTS
        say(
            tr(
                "{count} set aside, unchecked, in {path}; {log} says why",
                count=count,
                path=rejects,
                log=work / SET_ASIDE,
            )
        )
    return count


def _write_rejects(file: _File, numbers: set[int]) -> None:
    if not numbers:
        file.rejects.unlink(missing_ok=True)
        return
    file.rejects.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file.rejects) as draft:
        file.corpus.copy(draft, numbers)
