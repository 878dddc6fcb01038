"""Finds web and mail addresses, which may hold Chinese and must never be corrected."""

import re

from jiaodui.text.script import HAN

# Chinese straight after a host's name is prose again; within a path it belongs to the address.
_ADDRESS = re.compile(
    rf"(?:(?:https?|ftp|file)://|www\.)(?:[\w{HAN}-]{{1,63}}\.)*(?:[{HAN}]{{1,63}}(?=/)|[\w:@-]*+)"
    rf"(?:[/?#](?>(?:[!-~{HAN}·]|（[^\s（）]*）|《[^\s《》]*》)*))?"
    rf"|(?:(?<![\w.+-])[\w.+-]{{1,64}}|[{HAN}]{{1,4}})@[\w-]++\.[\w.-]++",
    re.ASCII,
)


def find_addresses(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _ADDRESS.finditer(text)]
