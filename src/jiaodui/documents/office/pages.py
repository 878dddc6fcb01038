"""The pages on which Word last laid out a document's text."""

from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.revisions import W

_TURN = f"{W}lastRenderedPageBreak"


def pages_of(package: Package, body: Element) -> dict[Element, int]:
    """The page of each text element. Empty unless Word left marks, and they add up to the count that it recorded."""
    if next(body.iter(_TURN), None) is None:
        return {}
    layout = _Layout()
    layout.follow(body)
    recorded = [
        package.xml(part).findtext("{*}Pages")
        for part in package.related("", "extended-properties", "extendedProperties")
    ]
    return layout.pages if {*recorded} <= {None, str(layout.page)} else {}


class _Layout:
    def __init__(self) -> None:
        self.pages: dict[Element, int] = {}
        self.page = 1
        self._just_turned = False
        """Word may or may not mark the turn that follows a page break of the writer's."""

    def follow(self, parent: Element) -> None:
        for child in parent:
            if child.tag == f"{W}t":
                self.pages[child], self._just_turned = self.page, False
            elif child.tag == _TURN:
                self.page += not self._just_turned
                self._just_turned = False
            elif child.tag == f"{W}br" and child.get(f"{W}type") == "page":
                self.page, self._just_turned = self.page + 1, True
            elif child.tag == f"{W}tr":
                self._follow_row(child)
            else:
                self.follow(child)

    def _follow_row(self, row: Element) -> None:
        """Each cell of a row that runs over a page marks the same turn."""
        top = bottom = self.page
        for cell in row:
            self.page = top
            opening = next(cell.iter(_TURN, f"{W}t"), None)
            self.follow(cell)
            if opening is not None and opening.tag == _TURN and top == bottom:
                # The whole row starts the new page, though only this cell says so.
                top = min(top + 1, self.page)
            bottom = max(bottom, self.page)
        self.page = bottom
