"""The tagger's classes. Stored taggers are indexed by these numbers."""

from enum import IntEnum


class Action(IntEnum):
    """What to do with a token. After these come "replace it with this mark", one for each of `Tagger.marks`."""

    KEEP = 0
    DELETE = 1
    REPLACE_WITH_ONE = 2
    REPLACE_WITH_TWO = 3
    REPLACE_WITH_MORE = 4
    MOVE_LATER = 5
    MOVE_EARLIER = 6


class Gap(IntEnum):
    """What is missing before a token. After these come the strings of `Tagger.insertions`."""

    NOTHING = 0
    ONE = 1
    TWO = 2
    MORE = 3
