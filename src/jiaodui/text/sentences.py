"""Finds a text's sentences."""

import re
from collections.abc import Iterator

_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_SENTENCE = re.compile(rf"[^。！？!?{_BREAKS}]+[。！？!?]*[”’」』）)]*")
_LAST_PAUSES = tuple(re.compile(f".*[{marks}]") for marks in ("；;，,", r"：:、.\s"))


def split_sentences(text: str, longest: int) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. One over `longest` is cut at a pause, or failing that anywhere."""
    for match in _SENTENCE.finditer(text):
        start, end = match.span()
        while end - start > longest:
            # The cut leaves enough on both sides for the model to read.
            earliest, latest = start + longest // 4, min(start + longest, end - longest // 8)
            pauses = (pause.match(text, earliest, latest) for pause in _LAST_PAUSES)
            cut = next((pause.end() for pause in pauses if pause), latest)
            yield start, text[start:cut]
            start = cut
        yield start, text[start:end]
