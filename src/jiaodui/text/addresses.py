"""Finds web and mail addresses and paths, which may hold Chinese and must never be corrected."""

import re

from jiaodui.text.script import HAN

# Chinese straight after a host's name is prose again; within a path it belongs to the address.
_ADDRESS = re.compile(
    rf"(?:(?:https?|ftp|file)://|www\.)(?:[\w{HAN}-]{{1,63}}\.)*(?:[{HAN}]{{1,63}}(?=/)|[\w:@-]*+)"
    rf"(?:[/?#](?>(?:[!-~{HAN}·]|（[^\s（）]*）|《[^\s《》]*》)*))?"
    rf"|(?:(?<![\w.+-])[\w.+-]{{1,64}}|[{HAN}]{{1,4}})@[\w-]++\.[\w.-]++",
    re.ASCII,
)
FILE_ENDING = r"\.(?:[a-z][a-z0-9]{0,7}|7z|PDF|DOCX?|XLSX?|PPTX?|TXT|JPG|PNG)(?![A-Za-z0-9])"
_NAME = rf"[\w{HAN}.-]{{1,40}}"
# Chinese has no spaces to end a path, so it must have an ending, or else a root and a last separator.
_PATH = re.compile(
    rf"[/\\](?:{_NAME}[/\\]){{0,12}}?[\w{HAN}-]{{0,20}}[{HAN}][\w-]{{0,12}}{FILE_ENDING}"
    rf"|(?:(?<!\w)[A-Z]:\\|(?<![\w{HAN}/])[.~]{{0,2}}/)(?:{_NAME}[/\\]){{1,12}}",
    re.ASCII,
)


def find_addresses(text: str) -> list[tuple[int, int]]:
    patterns = (_ADDRESS, _PATH) if "/" in text or "\\" in text else (_ADDRESS,)
    return [match.span() for pattern in patterns for match in pattern.finditer(text)]
