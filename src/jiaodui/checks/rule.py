"""A rule: one kind of finding that a user can look up, select or ignore."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from jiaodui.text.language import Language
from jiaodui.text.layout import Layout

if TYPE_CHECKING:
    from jiaodui.lexicon.words import Lexicon

Profile = Literal["general", "publishing", "official"]
PROFILES: tuple[Profile, ...] = ("general", "publishing", "official")
"""Each has all the rules of those before it."""

Tally = Callable[[str], Iterable[Hashable] | Mapping[Any, int]]
"""What to count in a text. A document's counts are the sum over its passages, taken before any is checked."""


class Wording(NamedTuple):
    en: str
    zh: str

    def said_in(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


def cite(source: str) -> Wording:
    """A standard or a book, which has one name in both languages."""
    return Wording(source, source)


class Encoder(Protocol):
    def log_probabilities(self, before: str, options: Sequence[str], after: str) -> list[float]:
        """Of each option in the masked gap between two texts. Only options of one length compare well."""


class Context(NamedTuple):
    """What a rule may look at."""

    text: str
    """Whole paragraphs, each ended by a line break. U+FFFC stands for code, a formula or a picture."""
    layout: Layout
    strict: bool
    """False in the `general` profile, where a habit that the document keeps is no finding."""
    traditional: bool
    """The document's script."""
    counts: Callable[[Tally], Counter[Any]]
    """Over the whole document, for a tally that the rule names in `tallies`."""
    corpus_counts: Callable[[Tally], Counter[Any]]
    """Over the user's other texts."""
    memory: dict[str, Any]
    """Lasts from one passage of a document to the next. Keyed by the rule's name."""
    lexicon: "Lexicon"
    encoder: Encoder | None
    """None unless the spelling or the grammar check has loaded one."""


class Hit(NamedTuple):
    """A place where a rule is broken."""

    start: int
    end: int
    replacement: str | None = None
    """None makes it a note."""
    details: Mapping[str, object] = {}
    """For the fields of the message. A `Wording` is said in the message's language."""
    alternatives: tuple[str, ...] = ()
    partner: int = 0
    """As in an `Edit`."""
    claims: Sequence[tuple[int, int]] = ()
    """The parts of a fault that could be cured at any one of them."""


def paired(opening: Hit, closing: Hit) -> tuple[Hit, Hit]:
    """Two marks that are changed together or not at all."""
    distance = closing.start - opening.start
    return opening._replace(partner=distance), closing._replace(partner=-distance)


Finder = Callable[[Context], Iterable[Hit]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    name: str
    """Stable and dotted, family first."""
    title: Wording
    """What it looks for, in a line."""
    source: Wording
    message: Wording | None = None
    """May hold `{old}`, `{new}` and a hit's details. The title serves if there is none."""
    profile: Profile | None = "general"
    """The first that has it; None if it runs only when selected."""
    general_at_high: bool = False
    """A matter of taste that `general` has too at high sensitivity."""
    safe: bool = False
    """Whether its edits may be applied unseen, where `checks.safety` finds no reason to doubt them."""
    wrong: Mapping[str, str | None] = field(default_factory=dict)
    """Texts that break it, each as corrected, or with None if it gets a note."""
    right: Sequence[str] = ()
    """Texts that it must leave alone."""
    examples_in: str = ""
    """The format of those texts, if only its markup can show the fault."""
    find: Finder | None = None
    """None if the model or the glossary finds it."""
    kind: str = ""
    """Of its findings, if the change alone does not tell: `spelling` for a wrong form, `punctuation` for a note."""
    tallies: Sequence[Tally] = ()
    remembers: bool = False
    """It judges a paragraph by those before it."""
    simplified_only: bool = False
    """It holds on the mainland, so a document in traditional script is exempt."""
    needs_encoder: bool = False
    """It does not run without one."""

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]

    @property
    def needs_whole_document(self) -> bool:
        return self.remembers or bool(self.tallies)

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return PROFILES[PROFILES.index(self.profile) :] if self.profile else ()
