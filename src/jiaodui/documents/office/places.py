"""What an editor calls the places in a Word file."""

from jiaodui.documents.office.package import Element
from jiaodui.messages import tr


def margin_of(element: Element) -> str:
    """Empty unless it is in a header or a footer."""
    tag = str(element.getroottree().getroot().tag)
    return tr("header") if tag.endswith("}hdr") else tr("footer") if tag.endswith("}ftr") else ""


class Labels:
    def __init__(self, body: Element) -> None:
        self._notes = {
            (kind, number): order
            for kind in ("footnote", "endnote")
            for order, number in enumerate(map(_id, body.iter(f"{{*}}{kind}Reference")), 1)
        }
        self._cells = {
            cell: (row_number, column)
            for table in body.iter("{*}tbl")
            for row_number, row in enumerate(table.iterchildren("{*}tr"), 1)
            for column, cell in enumerate(row.iterchildren("{*}tc"), 1)
        }

    def of(self, paragraph: Element) -> str:
        for holder in paragraph.iterancestors("{*}tc", "{*}txbxContent", "{*}footnote", "{*}endnote"):
            kind = str(holder.tag).rpartition("}")[2]
            if holder in self._cells:
                row, column = self._cells[holder]
                return tr("table, row {row}, column {column}", row=row, column=column)
            if kind == "txbxContent":
                return f"{margin_of(holder)} {tr('text box')}".lstrip()
            if kind != "tc":
                name = tr("footnote") if kind == "footnote" else tr("endnote")
                return f"{name} {self._notes.get((kind, _id(holder)), '')}".rstrip()
        return margin_of(paragraph)


def _id(element: Element) -> str | None:
    return element.get(f"{str(element.tag).rpartition('}')[0]}}}id")
