"""The word lists that ship in `tables/`: rows of words parted by spaces, read when first needed."""

from pathlib import Path

TABLES = Path(__file__).with_name("tables")


def rows_of(table: str) -> list[list[str]]:
    lines = (TABLES / f"{table}.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def right_forms(table: str) -> dict[str, str]:
    """For a table whose rows hold a word and then its wrong forms: the word for each of those."""
    return {wrong: right for right, *wrongs in rows_of(table) for wrong in wrongs}
