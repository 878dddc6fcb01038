"""What stands around a match. Each looks only a fixed way off, so that a rule stays linear in the text."""

from jiaodui.checks.rule import Context
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.lexicon.segmentation import is_boundary

HAN = "一-鿿"
"""The common block: enough to tell Chinese by, and quick to compile."""

_REACH, _SENTENCE_REACH = 40, 60
_STOP = "[。！？!?]"
_CODE = r"[`{}\\=^]|[A-Za-z_]\([^ ]|[\"']\s*[:,]\s*[\"'\d\[]|[\[(][\"']|</|/>|->|&&|\|\||::|\);|^\s*(?:#include|//|\$ )"


def before(text: str, offset: int, reach: int = _REACH) -> str:
    """Within the paragraph, as is `after`."""
    return text[max(0, offset - reach) : offset].rpartition("\n")[2]


def after(text: str, offset: int, reach: int = _REACH) -> str:
    return text[offset : offset + reach].partition("\n")[0]


def sentence_before(text: str, offset: int) -> str:
    """Within the sentence, as is `sentence_after`."""
    return compiled(_STOP).split(before(text, offset, _SENTENCE_REACH))[-1]


def sentence_after(text: str, offset: int) -> str:
    return compiled(_STOP).split(after(text, offset, _SENTENCE_REACH), maxsplit=1)[0]


def follows(match: Match, pattern: str, reach: int = 12) -> bool:
    """Whether the text just before the match ends in the pattern."""
    return compiled(rf"(?:{pattern})\Z").search(before(match.string, match.start(), reach)) is not None


def precedes(match: Match, pattern: str) -> bool:
    """Whether the text just after the match begins with the pattern."""
    return compiled(pattern).match(match.string, match.end()) is not None


def begins_word(match: Match, context: Context) -> bool:
    return is_boundary(context.text, match.start())


def ends_word(match: Match, context: Context) -> bool:
    return is_boundary(context.text, match.end())


def on_words(match: Match, context: Context) -> bool:
    """Whether the match and its span `at` each begin and end with a word."""
    edges = {*match.span(), *match.span("at" if "at" in match.re.groupindex else 0)}
    return all(is_boundary(context.text, edge) for edge in edges)


def is_prose(text: str, start: int, end: int) -> bool:
    """Whether this stands in Chinese sentences, and not in code or in English that quotes Chinese."""
    around = before(text, start) + text[start:end] + after(text, end)
    words = len(compiled(r"(?<![A-Za-z\d])(?<!\d )[A-Za-z]{2,}").findall(around))
    han = sum(map(len, compiled(f"[{HAN}]+").findall(around)))
    return han >= 2 * words and not compiled(_CODE).search(around)


def in_prose(match: Match, context: Context) -> bool:
    return is_prose(match.string, *match.span())
