"""Subtitles: SRT, WebVTT and ASS."""

import re
from collections.abc import Iterator

import pysubs2

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

# pysubs2 keeps no positions and rewrites the text of SRT and WebVTT, so cues are found in the source.
_CUE = re.compile(
    r"^(?:[ \t]*+(?P<number>\d++)[ \t]*+\n)?[ \t]*(?P<time>[\d:.,]+)[ \t]*-->[^\n]*\n"
    r"(?P<text>(?:(?!(?:\d++[ \t]*+\n)?[\d:.,]+[ \t]*-->)[^\S\n]*\S[^\n]*\n?)*)",
    re.MULTILINE,
)
_EVENT = re.compile(r"^[ \t]*(?:Dialogue|Comment):[^\n]*", re.MULTILINE)
_EVENTS = re.compile(r"^\[Events\]", re.MULTILINE)
_NOTE = re.compile(r"^NOTE[^\n]*(?:\n *\S[^\n]*)*|^(?:Comment:|;)[^\n]*|\{[^{}\n]*\}", re.MULTILINE)
_PIECE = re.compile(
    r"(?P<style><rt>[^<]*</rt>|<(?:/?[a-zA-Z]|\d+:)[^<>\n]*>|\{[^{}\n]*\})|(?P<speaker>(?:\s*\n|\\[Nn])(?=[-－—]))"
    r"|(?P<wrap> ?\n|\\[Nn])|(?P<sign>&\w+;|\\h)|[^<{\\&\n ]+|."
)


def _escape(text: str) -> str | None:
    return None if re.search(r"[<>{}\\&]", text) else text


def _add_cue(prose: Prose, source: str, start: int, end: int, number: object, time: str) -> None:
    where = tr("cue {number}, {time}", number=number, time=time)
    prose.mark("cue", time)
    for piece in _PIECE.finditer(source, start, end):
        if piece.lastgroup is None:
            prose.add(piece[0], piece.start(), owner=where, escape=_escape)
        elif piece.lastgroup == "wrap":
            prose.add_line_break()
        elif piece.lastgroup == "speaker":
            prose.end_paragraph()
        elif piece.lastgroup == "sign":
            prose.add_fixed(" ")
    prose.end_paragraph()


def read_subtitles(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines))
    # One kind of line end, at the same offsets.
    source = stretch.source.replace("\r\n", " \n").replace("\r", "\n")
    if not source.strip():
        return [stretch]
    try:
        parsed = pysubs2.SSAFile.from_string(source, "ass" if _EVENTS.search(source) else None)
    except (pysubs2.Pysubs2Error, ValueError, KeyError, IndexError):
        raise JiaoduiError(tr("not SRT, WebVTT or ASS subtitles, or a cue's time is malformed")) from None
    stretch.comments = [match.span() for match in _NOTE.finditer(source)]
    stretch.skeleton = [(event.start, event.end) for event in parsed.events]
    if parsed.format in ("ass", "ssa"):
        for number, (event, line) in enumerate(zip(parsed.events, _EVENT.finditer(source), strict=False), 1):
            if event.is_text and line[0].rstrip().endswith(event.text):
                end = line.start() + len(line[0].rstrip())
                time = pysubs2.time.ms_to_str(event.start, fractions=True)
                _add_cue(stretch.prose, source, end - len(event.text), end, number, time)
    elif parsed.format in ("srt", "vtt"):
        for number, cue in enumerate(_CUE.finditer(source), 1):
            _add_cue(stretch.prose, source, *cue.span("text"), cue["number"] or number, cue["time"])
    else:
        raise JiaoduiError(tr("holds {format} subtitles, not SRT, WebVTT or ASS", format=parsed.format))
    return [stretch]
