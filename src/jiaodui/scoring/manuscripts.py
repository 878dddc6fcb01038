"""Reads raw passages with their errors marked, and scores edits where those errors stand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice
from jiaodui.text.files import read_lines
from jiaodui.text.sentences import split_sentences

_UNMARKED = re.compile("[^一-鿿]")
_ONE_PARTICLE = str.maketrans("地得", "的的")


class Error(NamedTuple):
    start: int
    end: int
    new: str
    kind: str
    sure: bool
    """Whether any careful editor would correct it."""

    @property
    def change(self) -> Change:
        return Change(self.start, self.end, self.new)


class Manuscript(BaseModel):
    source: str
    text: str
    errors: list[Error]

    def marked_form(self, *changes: Change) -> str:
        """The text after these changes, without what the labels ignore: punctuation, and 的 for 地 or 得."""
        return _UNMARKED.sub("", splice(self.text, changes)).translate(_ONE_PARTICLE)

    def pairs(self, longest: int) -> Iterator[Pair]:
        """Each sentence beside its correction. Doubtful errors are mended on both sides, so they teach nothing."""
        for offset, sentence in split_sentences(self.text, longest):
            moved = (e._replace(start=e.start - offset, end=e.end - offset) for e in sorted(self.errors))
            inside = [e for e in moved if 0 <= e.start < len(sentence)]
            if all(e.end <= len(sentence) for e in inside):
                source = splice(sentence, [e.change for e in inside if not e.sure])
                yield Pair(source.strip(), splice(sentence, [e.change for e in inside]).strip())


def read_manuscripts(path: Path) -> list[Manuscript]:
    manuscripts = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            manuscripts += [Manuscript.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise JiaoduiError(f"{path}:{number}: {describe_invalid(error)}") from None
    return manuscripts


class Scores(NamedTuple):
    """The counters go by the kind of error, and hold only sure ones."""

    errors: Counter[str]
    fixed: Counter[str]
    noticed: Counter[str]
    """Those with any edit at most a character away."""
    others: int
    """Edits near no label, sure or doubtful."""
    characters: int


def is_near(change: Change, error: Error) -> bool:
    return change.start <= error.end + 1 and error.start <= change.end + 1


def is_other(manuscript: Manuscript, change: Change) -> bool:
    unlabelled = not any(is_near(change, error) for error in manuscript.errors)
    return unlabelled and manuscript.marked_form(change) != manuscript.marked_form()


def score_manuscripts(manuscripts: Sequence[Manuscript], proposed: Iterable[Sequence[Change]]) -> Scores:
    errors, fixed, noticed, others, characters = Counter[str](), Counter[str](), Counter[str](), 0, 0
    for manuscript, changes in zip(manuscripts, proposed, strict=True):
        unchanged = manuscript.marked_form()
        results = {change: made for change in changes if (made := manuscript.marked_form(change)) != unchanged}
        for error in manuscript.errors:
            if error.sure and (meant := manuscript.marked_form(error.change)) != unchanged:
                errors[error.kind] += 1
                fixed[error.kind] += meant in results.values()
                noticed[error.kind] += any(is_near(change, error) for change in results)
        others += sum(is_other(manuscript, change) for change in results)
        characters += len(unchanged)
    return Scores(errors, fixed, noticed, others, characters)
