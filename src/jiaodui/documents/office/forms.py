"""What a Word file keeps its readers from editing: some content controls, or a protected document's text."""

from jiaodui.documents.office.package import Element, Package

_LOCKS = ("contentLocked", "sdtContentLocked")
# Word fills these from a list, a calendar or another part of the file, whatever is written in them.
_FILLED_BY_WORD = (
    "dropDownList", "comboBox", "date", "checkbox", "dataBinding", "showingPlcHdr", "citation", "bibliography",
)  # fmt: skip


def _attribute(element: Element | None, name: str) -> str:
    named = () if element is None else element.items()
    return next((value for key, value in named if key.endswith(f"}}{name}")), "")


def sealed_control(element: Element) -> Element | None:
    """The outermost content control around it whose text is not to be typed."""
    sealed = None
    for control in element.iterancestors("{*}sdt"):
        is_locked = _attribute(control.find("{*}sdtPr/{*}lock"), "val") in _LOCKS
        if is_locked or any(control.find(f"{{*}}sdtPr/{{*}}{kind}") is not None for kind in _FILLED_BY_WORD):
            sealed = control
    return sealed


def is_protected(package: Package, main: str) -> bool:
    rules = (package.xml(part).find("{*}documentProtection") for part in package.related(main, "settings"))
    return any(
        _attribute(rule, "enforcement") in ("1", "true", "on")
        and _attribute(rule, "edit") in ("readOnly", "comments", "forms")
        for rule in rules
    )
