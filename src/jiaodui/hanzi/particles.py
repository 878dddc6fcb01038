"""The three particles that are all read "de"."""

PARTICLES = frozenset("的地得")
