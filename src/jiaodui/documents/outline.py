"""Where a place in the prose is, as an editor would look for it: the page, the heading and the sentence."""

import re
from bisect import bisect_right

_SENTENCE_REACH = 120
_LONGEST_HEADING = 80
_EARLIER_SENTENCES = re.compile(r".*(?:[。！？!?][”’」』）)]*|[\r\n])", re.DOTALL)
_REST_OF_SENTENCE = re.compile(r"[^。！？!?\r\n]*[。！？!?]*[”’」』）)]*")
_TRAILING_MARKS = "。！？!?”’」』）)》，,、；;：:.…\"' \u3000"
_NUMBER = "[一二三四五六七八九十百零〇]+"
_NUMBERED_TITLE = re.compile(
    rf"\s*(?:第(?:{_NUMBER}|\d+)(?:[章节節篇编編回]|部分)|{_NUMBER}、|[（(]{_NUMBER}[)）])[^。；;！？，]{{0,40}}"
)


def looks_like_heading(paragraph: str) -> bool:
    """For text whose headings have a number but no markup, as in most official documents."""
    return _NUMBERED_TITLE.fullmatch(paragraph.rstrip()) is not None


def sentence_around(text: str, start: int, end: int) -> tuple[str, str, str]:
    before, marked = text[max(0, start - _SENTENCE_REACH) : start], text[start:end]
    # A finding about the mark that closes a sentence belongs to that sentence, not to the next.
    closes = marked.endswith(("。", "！", "？", "!", "?"))
    # Nor does a stray mark after a sentence's end begin one.
    trails = closes or (marked != "" and not marked.strip(_TRAILING_MARKS))
    earlier = _EARLIER_SENTENCES.match(before.rstrip(_TRAILING_MARKS) if trails else before)
    rest = None if closes else _REST_OF_SENTENCE.match(text, end, end + _SENTENCE_REACH)
    before = before[earlier.end() :] if earlier else "…" * (start > _SENTENCE_REACH) + before
    after = rest[0] + "…" * (len(rest[0]) == _SENTENCE_REACH) if rest else ""
    return before.lstrip(), marked, after.rstrip()


class Outline:
    """Told of headings and pages in reading order, by their offsets in the prose."""

    def __init__(self) -> None:
        self.headings: list[tuple[int, bool]] = []
        """False where a stretch begins that is under no heading, as the footnotes are."""
        self.pages: list[tuple[int, int | None]] = []
        self.earlier_heading = ""
        """The last one of the parts before this."""

    def page_at(self, offset: int) -> int | None:
        index = bisect_right(self.pages, offset, key=lambda page: page[0])
        return self.pages[index - 1][1] if index else None

    def heading_around(self, text: str, offset: int) -> int | None:
        """Where the heading starts that holds this place, if one does."""
        index = bisect_right(self.headings, offset, key=lambda heading: heading[0])
        start, is_heading = self.headings[index - 1] if index else (0, False)
        return start if is_heading and text.find("\n", start, offset) < 0 else None

    def heading_at(self, text: str, offset: int) -> str:
        index = bisect_right(self.headings, offset, key=lambda heading: heading[0])
        if not index:
            return self.earlier_heading
        start, is_heading = self.headings[index - 1]
        return text[start : start + _LONGEST_HEADING].strip().partition("\n")[0] if is_heading else ""
