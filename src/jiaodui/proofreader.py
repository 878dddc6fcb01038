"""The library's entry point."""

import logging
import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jiaodui.checks.checker import Checker
from jiaodui.checks.glossary.checker import GlossaryChecker
from jiaodui.checks.glossary.file import read_glossary
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.guard import ProseGuard
from jiaodui.checks.model.checker import ModelChecker
from jiaodui.checks.model.disk import DiskCache, results_folder
from jiaodui.checks.model.loading import checks_of, load_scorer
from jiaodui.checks.model.masked import MaskedEncoder
from jiaodui.checks.model.origin import origin_of
from jiaodui.checks.own.checker import OwnRulesChecker
from jiaodui.checks.own.file import read_rules
from jiaodui.checks.preferences import Preferences, require
from jiaodui.checks.rules.checker import RuleChecker
from jiaodui.errors import JiaoduiError, needs_extra
from jiaodui.llm.configuration import named_endpoint
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.runtime.folder import SHIPPED
from jiaodui.text.edit import Report
from jiaodui.text.language import language_of_locale

if TYPE_CHECKING:
    from jiaodui.llm.reading import Llm

_LOG = logging.getLogger("jiaodui.llm")

Location = str | os.PathLike[str]


def _strings(name: str, given: Iterable[str] | None) -> tuple[str, ...]:
    strings = (given,) if isinstance(given, str) or not isinstance(given, Iterable | None) else tuple(given or ())
    for string in strings:
        if not isinstance(string, str):
            raise JiaoduiError(tr("{name} takes strings, not {type}", name=name, type=type(string).__name__))
    return strings


def _folders(model: Location | Sequence[Location] | None) -> list[Path]:
    return [Path(folder) for folder in ([model] if isinstance(model, str | os.PathLike) else model or [SHIPPED])]


def _llm_named(url: str | None, model: str | None) -> "Llm | None":
    if not (endpoint := named_endpoint(url, model)):
        return None
    with needs_extra("llm", "llm"):
        from jiaodui.llm.reading import Llm
    return Llm(endpoint)


class Proofreader:
    """Finds and corrects mistakes in Chinese text. One instance may serve many threads.

    Args:
        checks: Any of `spelling`, `grammar` and `rules`. By default, the rules and every check that the model has.
        sensitivity: `low` is safe to apply unseen, `normal` suits edited documents, `high` learners' text.
        glossary: A glossary file, or a mapping of wrong forms to right ones; a word mapped to itself is
            protected. It applies whatever `checks` says.
        rules: A file of your own rules. They too apply whatever `checks` says.
        model: A model folder, or several for an ensemble of encoder-decoders. By default, the one in the package.
        fast: Let a screen pass what looks clean, which misses a few errors.
        device: `cpu`, `cuda`, or `auto` for a GPU if ONNX Runtime can use one.
        language: Of the messages: `zh`, `en`, or `auto` for the locale's.
        profile: `general` has only what nobody disputes, `publishing` the national standards and matters of style
            too, `official` GB/T 9704 as well.
        select: Rules, or prefixes such as `punctuation`, to add to the profile.
        ignore: Those to take from it. The longer prefix wins.
        corpus: Your other texts, as evidence of your usage.
        llm: The base URL of an OpenAI-compatible API, to which the text is then sent for a second reading. By default,
            `JIAODUI_LLM` or your own configuration, and otherwise none; `""` is none whatever they say.
        llm_model: Its model. The key comes from `JIAODUI_LLM_KEY`.

    Raises:
        JiaoduiError: If an argument is wrong or the model cannot be loaded.
    """

    def __init__(
        self,
        *,
        checks: Collection[str] | None = None,
        sensitivity: str = "normal",
        glossary: Location | Mapping[str, str] | None = None,
        rules: Location | None = None,
        model: Location | Sequence[Location] | None = None,
        fast: bool = False,
        device: str = "auto",
        language: str = "auto",
        profile: str = "general",
        select: Collection[str] = (),
        ignore: Collection[str] = (),
        corpus: Iterable[str] | None = None,
        llm: str | None = None,
        llm_model: str | None = None,
    ) -> None:
        require("device", device, ("auto", "cpu", "cuda"))
        require("language", language, ("auto", "zh", "en"))
        named = None if checks is None else _strings("checks", checks)
        for check in named or ():
            require("checks", check, ("spelling", "grammar", "rules"))
        entries = read_glossary(Path(glossary)) if isinstance(glossary, str | os.PathLike) else glossary or {}
        preferences = Preferences(
            sensitivity=sensitivity,
            language="zh" if (language_of_locale() if language == "auto" else language) == "zh" else "en",
            glossaries=(Glossary(entries),) if entries else (),
            own=() if rules is None else (read_rules(Path(rules)),),
            profile=profile,
            select=_strings("select", select),
            ignore=_strings("ignore", ignore),
        )
        self._llm = _llm_named(llm, llm_model)
        texts = _strings("corpus", corpus)
        of_model = None if named is None else [check for check in named if check != "rules"]
        loaded = load_scorer(_folders(model), of_model, device, fast=fast)
        self._origin = partial(origin_of, _folders(model), of_model, device, fast=fast)
        self._encoder = loaded.encoder
        checkers: list[Checker] = [ProseGuard(), GlossaryChecker(loaded.lexicon), OwnRulesChecker(loaded.lexicon)]
        if named is None or "rules" in named:
            checkers.append(RuleChecker(loaded.lexicon, self._encoder, texts))
        if loaded.scorer:
            checkers.append(ModelChecker(loaded.scorer, loaded.lexicon, texts))
        self._pipeline = Pipeline(checkers, loaded.lexicon, preferences, self._encoder)

    def check(self, text: str) -> Report:
        [report] = self.check_many([text])
        return report

    def check_many(self, texts: Iterable[str]) -> Iterator[Report]:
        """One report a text, in order. Texts are read only a little ahead of the reports taken."""
        if isinstance(texts, str):
            raise TypeError("check_many takes several texts; use check for one")
        return self._with_llm(self._llm, texts) if self._llm else self._pipeline.check_many(texts)

    def _with_llm(self, llm: "Llm", texts: Iterable[str]) -> Iterator[Report]:
        reading = llm.reading()
        _LOG.info(llm.notice())
        for report in reading.added_to(self._pipeline).check_many(texts):
            for problem in reading.take_problems():
                warnings.warn(problem, stacklevel=2)
            yield report
        _LOG.info(reading.summary())


def pipeline_of(proofreader: Proofreader) -> Pipeline:
    """For our own front ends, which check documents, show progress, and vary the preferences between requests.

    It sends nothing anywhere until a reading of `llm_of` is added to it.
    """
    return proofreader._pipeline


def llm_of(proofreader: Proofreader) -> "Llm | None":
    return proofreader._llm


def remember_on_disk(proofreader: Proofreader) -> DiskCache | None:
    """From now on the model's work outlasts the process, if what this returns is flushed. None without a model."""
    if proofreader._llm:
        proofreader._llm.memory.keep_on_disk()
    holders = (*proofreader._pipeline.checkers, proofreader._encoder)
    caches = [holder.cache for holder in holders if isinstance(holder, ModelChecker | MaskedEncoder)]
    disk = DiskCache(results_folder(), proofreader._origin()) if caches else None
    for cache in caches:
        cache.disk = disk
    return disk


def model_checks(model: Location | Sequence[Location] | None) -> list[str]:
    """The `checks` of a front end that runs no rule unless asked."""
    return checks_of(_folders(model))
