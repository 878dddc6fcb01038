"""Text to sentences to checkers to one list of edits. Every front end runs this."""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.model.loading import Loaded
from jiaodui.checks.model.names import without_names
from jiaodui.checks.model.own_terms import without_own_terms
from jiaodui.checks.model.traditional import check_as_simplified
from jiaodui.runtime.workers import map_in_order
from jiaodui.text.addresses import find_addresses
from jiaodui.text.edit import Edit, Proposals, Report, settle, shifted
from jiaodui.text.language import Language
from jiaodui.text.script import is_chinese, is_foreign, traditional_lead
from jiaodui.text.sentences import split_sentences

_REMEMBERED_SENTENCES = 20_000
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Preferences:
    """What may differ between callers who share one loaded model."""

    sensitivity: str = "normal"
    language: Language = "en"
    glossaries: tuple[Glossary, ...] = ()
    """Where two disagree, the earlier one holds."""
    unwanted: frozenset[str] = frozenset()
    """Kinds of the model's edits to drop before they can displace another."""


class _Job(NamedTuple):
    """A sentence to check or, with `sentence` empty, the end of `text`."""

    text: str
    offset: int
    sentence: str = ""
    traditional: bool = False


class Pipeline:
    def __init__(self, loaded: Loaded) -> None:
        self._checker, self.lexicon = loaded
        # Keyed by digest, so that no sentence is kept.
        self._remembered: OrderedDict[bytes, Future[list[Edit]] | list[Edit]] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, text: str, preferences: Preferences) -> Report:
        return next(self.check_many([text], preferences))

    def check_many(
        self, texts: Iterable[str], preferences: Preferences, advance: Callable[[int], object] = int
    ) -> Iterator[Report]:
        """`advance` is told of each further stretch of characters that is done."""
        jobs = (job for text in texts for job in self._jobs(text))
        edits: list[Edit] = []
        reached = 0
        for job, found in map_in_order(lambda job: (job, self._check_sentence(job, preferences)), jobs):
            edits += [shifted(edit, job.offset) for edit in found]
            advance(job.offset - reached)
            reached = job.offset
            if not job.sentence:
                yield self._finish(job.text, edits, preferences)
                edits, reached = [], 0

    def _jobs(self, text: str) -> Iterator[_Job]:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        if self._checker:
            overall = traditional_lead(text)
            for offset, sentence in split_sentences(text, self._checker.longest):
                if is_chinese(sentence):
                    yield _Job(text, offset, sentence, (traditional_lead(sentence) or overall) > 0)
        yield _Job(text, len(text))

    def _check_sentence(self, job: _Job, preferences: Preferences) -> list[Edit]:
        if not (self._checker and job.sentence):
            return []
        harder = self._checker.works_harder_at_high and preferences.sensitivity == "high"
        key = hashlib.blake2b(ascii((job.sentence, job.traditional, preferences.language, harder)).encode()).digest()
        pending: Future[list[Edit]] = Future()
        with self._lock:
            known = self._remembered[key] = self._remembered.pop(key, pending)
            if len(self._remembered) > _REMEMBERED_SENTENCES:
                self._remembered.popitem(last=False)
        if known is pending:
            check = partial(self._checker.check, language=preferences.language, sensitivity=preferences.sensitivity)
            converted = job.traditional and self._checker.simplified_only
            self._fulfil(key, pending, partial(check_as_simplified, check) if converted else check, job.sentence)
        edits = known.result() if isinstance(known, Future) else known
        wanted = (edit for edit in edits if edit.kind not in preferences.unwanted)
        return [edit for edit in wanted if self._checker.accepts(edit, preferences.sensitivity)]

    def _fulfil(self, key: bytes, pending: Future[list[Edit]], check: Callable[[str], list[Edit]], text: str) -> None:
        """Threads that meet the same sentence meanwhile wait for `pending`. A failure is not remembered."""
        try:
            pending.set_result(check(text))
        except BaseException as error:
            pending.set_exception(error)
        with self._lock:
            if self._remembered.pop(key, None) is not None and not pending.exception():
                self._remembered[key] = pending.result()

    def _finish(self, text: str, edits: list[Edit], preferences: Preferences) -> Report:
        # Half of a surrogate pair has no UTF-8 form for the matcher to read.
        readable = _SURROGATE.sub("\0", text)
        if not self.lexicon.is_empty:
            edits = without_names(readable, without_own_terms(readable, edits, self.lexicon), self.lexicon)
        cautious = preferences.sensitivity == "low"
        own = [g.match(readable, self.lexicon, preferences.language, cautious=cautious) for g in preferences.glossaries]
        foreign = [(at, at + len(part)) for at, part in split_sentences(text, len(text)) if is_foreign(part)]
        return Report(text, settle(Proposals([], find_addresses(text) + foreign), *own, Proposals(edits, [])))
