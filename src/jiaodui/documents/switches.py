"""Comments that turn checking off."""

import re

_SWITCH = re.compile(r"jiaodui:\s*(off|on|ignore-next-line|ignore-line)\b")
_LINE_END = re.compile(r"\r\n?|\n|\Z")


class Switches:
    """Fed the comments of each stretch of a file in turn; `off` lasts from one stretch to the next."""

    def __init__(self) -> None:
        self._off = self._skip_first_line = False

    def unchecked(self, source: str, comments: list[tuple[int, int]]) -> list[tuple[int, int]]:
        def line_end(offset: int) -> int:
            found = _LINE_END.search(source, offset)
            return found.end() if found else len(source)

        spans = [(0, line_end(0))] if self._skip_first_line else []
        off_from, self._skip_first_line = 0, False
        for start, end in comments:
            match (found := _SWITCH.search(source, start, end)) and found[1]:
                case "off" if not self._off:
                    self._off, off_from = True, start
                case "on" if self._off:
                    self._off = False
                    spans.append((off_from, start))
                case "ignore-line":
                    spans.append((max(source.rfind(mark, 0, start) for mark in "\r\n") + 1, line_end(end)))
                case "ignore-next-line":
                    spans.append((start, line_end(line_end(end))))
                    self._skip_first_line = line_end(end) == len(source)
        return spans + ([(off_from, len(source))] if self._off else [])
