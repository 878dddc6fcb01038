"""Punctuation, by GB/T 15834."""

from jiaodui.checks.rule import Wording, cite


def standard(clause: str = "") -> Wording:
    return cite(f"GB/T 15834—2011 {clause}".strip())
