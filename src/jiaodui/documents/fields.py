"""Picks values by their dotted path of keys."""

from collections.abc import Sequence

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr


class Fields:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._unseen = names, {*names}

    def picks(self, path: str) -> bool:
        matched = {name for name in self._names if f"{path}.".startswith(f"{name}.")}
        self._unseen -= matched
        return bool(matched) or not self._names

    def require_all(self) -> None:
        if self._unseen:
            raise JiaoduiError(tr("no record has text in the field {names}", names=", ".join(sorted(self._unseen))))
