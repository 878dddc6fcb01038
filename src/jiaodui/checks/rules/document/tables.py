"""Figures in a table that disagree with its other figures."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, combinations, permutations
from math import prod
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.grids import Cell, Row, grids_in
from jiaodui.checks.rules.document.quantities import Quantity, quantities_in, shown, total_of
from jiaodui.checks.rules.patterns import compiled

_TOTAL = (
    r"(?:[合总總共]\s*[计計]|总\s*[额和数价]|总金额|总费用|合同总[价额]|(?:金额|费用|价税|总价)[合总]计|(?i:total))"
    r"(?:金额|费用)?(?:[（(：:].*|\s*(?:人民币|[¥￥\d]).*)?"
)
_SUBTOTAL = r".{0,12}小\s*计.{0,6}"
_MONEY = "金额|[总合]价|[小合总]计|费|总额|租金|价款"
_SHARE = "占比|比[例重]|百分比|构成比|权重|频率|份额"
_NOT_ADDED = (
    "单价|[率度比均龄号级]|标准|最[大小高低]|中位|[方偏误]差|系数|指数|年份|日期|时间|期限|增[长速幅减]|[/／每]"
    "|折扣|规格|得分|排名|[Pp] ?值|累[计积]|种类|类别数|[A-Za-z]{2}|F1"
)
_PAYMENTS = "付款|支付"
_BLANK = r"[-—–/／\\无]{0,2}|免费|赠送"
_NO_PLAIN_PART = "其中|^减|优惠|折扣|折让|扣除"
_COLUMN_SUM = Wording("the column adds up to", "本列各项之和为")
_MOST_COLUMNS, _MOST_ROWS, _LARGEST_GROUP = 8, 500, 12


class _Row(NamedTuple):
    cells: Row
    figures: dict[int, Quantity]
    is_total: bool
    is_subtotal: bool

    @property
    def is_plain(self) -> bool:
        return not (self.is_total or self.is_subtotal)


def _figure(text: str, cell: Cell) -> Quantity | None:
    """A cell's one number. A share in brackets may follow it."""
    found = next(quantities_in(text, cell.start, cell.start + min(len(cell.text), 40)), None)
    if not found or found.is_vague or not compiled("(?:[¥￥$]|人民币)? ?").fullmatch(text, cell.start, found.start):
        return None
    return found if compiled(r" ?(?:[（(][\d.]+%?[）)])?").fullmatch(cell.text, found.end - cell.start) else None


def _read(text: str, cells: Row) -> _Row:
    figures = {cell.column: found for cell in cells if cell.column is not None and (found := _figure(text, cell))}
    labels = [cell.text for cell in cells if cell.text and cell.column not in figures][:2]
    is_total, is_subtotal = (any(map(compiled(name).fullmatch, labels)) for name in (_TOTAL, _SUBTOTAL))
    return _Row(cells, figures, is_total, is_subtotal)


def _column(rows: Sequence[_Row], column: int) -> list[Quantity]:
    """Empty if the column holds anything that cannot be added, or if a merged cell may hide a part."""
    for row in (row for row in rows if column not in row.figures):
        cells = [cell.text for cell in row.cells if cell.column == column]
        merged = "".join(cell.text for cell in row.cells if cell.column is None)
        if not all(map(compiled(_BLANK).fullmatch, cells)) or (not cells and compiled(r"\d\d").search(merged)):
            return []
    return [row.figures[column] for row in rows if column in row.figures]


def _is_sum(total: Quantity, parts: Sequence[Quantity]) -> bool:
    slack = sum(found.slack for found in (total, *parts) if found.step != found.scale or found.unit == "%")
    return abs(total_of(parts) - total.value) <= slack


def _without_their_parts(parts: Sequence[Quantity]) -> list[Quantity]:
    """A row that the next few add up to is a heading over them."""
    kept, at = [], 0
    while at < len(parts):
        kept.append(parts[at])
        ends = range(at + 3, min(len(parts), at + _LARGEST_GROUP) + 1)
        at = next((end for end in ends if _is_sum(parts[at], parts[at + 1 : end])), at + 1)
    return kept


def _is_wrong_total(total: Quantity, parts: Sequence[Quantity], header: str) -> bool:
    if len(parts) < 2 or len({found.unit for found in (total, *parts)} - {""}) > 1:
        return False
    if (total.unit == "%" or compiled(_SHARE).search(header)) and total.value != 100:
        return False
    # A figure among the others is a mean, or a count without repeats.
    if total.value <= max(part.value for part in parts) and not compiled(_MONEY).search(header):
        return False
    # One whole may be divided in several ways, one under the other.
    reached = [*accumulate(part.value for part in parts)]
    if total.value in reached and not reached[-1] % (total.value or 1):
        return False
    return not any(_is_sum(total, way) for way in (parts, *map(_without_their_parts, (parts, parts[::-1]))))


def _totals_in(text: str, row: _Row, headers: dict[int, str]) -> dict[int, Quantity]:
    """By the column that each is the total of. One in a merged cell is that of the money."""
    added = [c for c, name in headers.items() if not compiled(_NOT_ADDED).search(name) or compiled(_SHARE).search(name)]
    totals = {column: row.figures[column] for column in added if column in row.figures}
    money = [column for column in added if compiled(_MONEY).search(headers[column]) and "万" not in headers[column]]
    cells = (cell for cell in row.cells if cell.column not in row.figures)
    loose = [found for cell in cells for found in quantities_in(text, cell.start, cell.start + len(cell.text))]
    loose = [found for found in loose if found.unit in ("", "元")]
    return totals | {money[-1]: loose[-1]} if money and money[-1] not in totals and loose else totals


def _wrong_totals(text: str, headers: dict[int, str], rows: Sequence[_Row]) -> Iterator[Hit]:
    if any(compiled(_NO_PLAIN_PART).search(cell.text) for row in rows if row.is_plain for cell in row.cells[:2]):
        return
    ends = [at for at, row in enumerate(rows) if not row.is_plain]
    for at in ends if len(ends) <= _LARGEST_GROUP else ():
        since = max((end + 1 for end in ends if end < at and (rows[end].is_total or rows[at].is_subtotal)), default=0)
        # A total may stand over its parts, and a later one may take in all before it.
        until = min((end for end in ends if end > at), default=len(rows))
        scopes = [rows[since:at], rows[:at], *[rows[at + 1 : until]] * (not ends[0] or rows[at].is_subtotal)]
        for column, total in _totals_in(text, rows[at], headers).items():
            ways = [_column([row for row in scope if row.is_plain], column) for scope in scopes]
            parts = next((way for way in (ways[::2] if ends[0] else ways[2:]) if way), [])
            if _is_wrong_total(total, parts, headers[column]) and not any(_is_sum(total, way) for way in ways):
                yield Hit(total.start, total.end, None, {"how": _COLUMN_SUM, "value": shown(total_of(parts), total)})


def _wrong_wholes(headers: dict[int, str], rows: Sequence[_Row], *, of_payments: bool) -> Iterator[Hit]:
    """Instalments and weights make a whole, though no row says so."""
    shares = compiled("^(?!累计).*(?:比例|占比)" if of_payments else "权重")
    for column in (column for column, name in headers.items() if shares.search(name)):
        if len(parts := _column(rows, column)) == len(rows) and all(row.is_plain for row in rows):
            total, last = total_of(parts), parts[-1]
            whole = 100 if total > 50 else 1
            if (
                sum(part.slack for part in parts if part.step < Decimal(whole) / 100)
                < abs(total - whole)
                <= 0.3 * whole
            ):
                how = Wording("these shares should make a whole, but add up to", "各项比例之和为")
                yield Hit(last.start, last.end, None, {"how": how, "value": shown(total, last)})


class _Formula(NamedTuple):
    how: str
    """With a field for each operand's header."""
    operands: Sequence[int]
    of: Callable[..., Decimal | int]
    witnesses: int = 2
    """So many rows must follow it to show that it holds."""


def _share_of(whole: Decimal, part: int, witnesses: int) -> _Formula:
    return _Formula(f"{{}} ÷ {shown(whole)}", [part], lambda value: 100 * value / whole, witnesses)


def _rates(column: int, rows: Sequence[_Row], others: list[int]) -> Iterator[_Formula]:
    for part in others:
        stated = [row.figures[part].value for row in rows if row.is_total and part in row.figures]
        added = total_of(_column([row for row in rows if row.is_plain], part))
        yield from (_share_of(whole, part, 1) for whole in (*stated[:1], added) if whole)
        # The whole may stand in the text, and then the first rows imply it.
        for figures in (row.figures for row in rows[:3] if part in row.figures and row.figures[column].value):
            if whole := round(100 * figures[part].value / figures[column].value):
                yield _share_of(Decimal(whole), part, 3)
    for pair in permutations(others, 2):
        yield _Formula("{} ÷ {}", pair, lambda part, whole: 100 * part / whole)
        yield _Formula("{} ÷ {} − 1", pair, lambda new, old: 100 * new / old - 100)


def _formulas(column: int, headers: dict[int, str], rows: Sequence[_Row], others: list[int]) -> Iterator[_Formula]:
    name, left = headers[column], [other for other in others if other < column]
    if compiled(f"{_SHARE}|率|[%％]|增幅").search(name) or any(row.figures[column].unit == "%" for row in rows):
        yield from _rates(column, rows, others)
    for factors in (*combinations(left, 2), *combinations(left, 3)) if compiled(_MONEY).search(name) else ():
        is_named = len(left) == 2 and any("单价" in headers[factor] for factor in factors)
        yield _Formula(" × ".join(["{}"] * len(factors)), factors, lambda *values: prod(values), 1 if is_named else 2)
    for side in (left, others[len(left) :][::-1]) if compiled("[小合总]计|总[数分额]|样本[数量]").search(name) else ():
        for terms in (side[first:] for first in range(len(side) - 1)):
            yield _Formula(" + ".join(["{}"] * len(terms)), terms, lambda *values: sum(values))


def _result(formula: _Formula, row: _Row) -> Decimal:
    return Decimal(formula.of(*(row.figures[at].value for at in formula.operands)))


def _fits(formula: _Formula, row: _Row, column: int) -> bool:
    stated, value = row.figures[column], _result(formula, row)
    operands = (row.figures[at] for at in formula.operands)
    spread = sum(found.slack / found.value for found in operands if found.step < found.scale)
    slack = stated.step if "÷" in formula.how else stated.slack
    return abs(value - stated.value) <= slack + spread * (abs(value) + 100 * ("−" in formula.how))


def _exceptions(formula: _Formula, rows: Sequence[_Row], column: int) -> list[_Row] | None:
    """None unless the formula holds in the other rows."""
    usable = [r for r in rows if r.is_plain and all(at in r.figures and r.figures[at].value for at in formula.operands)]
    off: list[_Row] = []
    agreeing = set()
    for row in usable:
        if _fits(formula, row, column):
            agreeing.add(row.figures[column].value)
        elif len(off) < max(1, len(usable) // 4):
            off.append(row)
        else:
            return None
    return off if len(agreeing) >= formula.witnesses else None


def _wrong_results(headers: dict[int, str], rows: Sequence[_Row]) -> Iterator[Hit]:
    """A formula that a column's other rows follow should hold in each."""
    filled = [c for c in headers if 2 * sum(c in row.figures for row in rows) > len(rows) and "号" not in headers[c]]
    for column in filled if len(filled) <= _MOST_COLUMNS and len(rows) <= _MOST_ROWS else ():
        given = [row for row in rows if column in row.figures]
        formulas = _formulas(column, headers, given, [other for other in filled if other != column])
        holding = [(off, formula) for formula in formulas if (off := _exceptions(formula, given, column)) is not None]
        for off, formula in sorted(holding, key=lambda pair: len(pair[0]))[:1]:
            how = formula.how.format(*(headers[at] for at in formula.operands)) + " ="
            for stated, value in ((row.figures[column], _result(formula, row)) for row in off):
                yield Hit(stated.start, stated.end, None, {"how": how, "value": shown(value, stated)})


def _wrong_figures(context: Context) -> Iterator[Hit]:
    for grid in grids_in(context.text, context.layout):
        rows = [_read(context.text, cells) for cells in grid]
        top = next((at for at, row in enumerate(rows) if at and row.figures), len(rows))
        # A header may hold years. Other figures in the first row show that there is none.
        if any(not 1900 < found.value < 2100 and found.unit in ("", "元") for found in rows[0].figures.values()):
            top = 0
        named = [cell for row in grid[:top][-3:] for cell in row]
        columns = sorted({column for row in rows[top:] for column in row.figures})
        headers = {column: "".join(cell.text[:30] for cell in named if cell.column == column) for column in columns}
        body = rows[top:]
        hits = (
            *_wrong_results(headers, body),
            *_wrong_wholes(headers, body, of_payments=any(compiled(_PAYMENTS).search(cell.text) for cell in named)),
            *_wrong_totals(context.text, headers, body),
        )
        yield from {hit.start: hit for hit in hits}.values()


RULES = [
    Rule(
        name="number.table",
        title=Wording(
            "A total, a product or a share that disagrees with its table", "表中的合计、金额或比例与其他数字不符"
        ),
        message=Wording("{how} {value}, but the table has {old}", "{how} {value}，表中却是{old}"),
        source=Wording("arithmetic", "算术"),
        remembers=True,
        find=_wrong_figures,
        wrong={
            "项目|金额\n设备|300\n安装|450\n合计|850": None,
            "品名|数量|单价|金额\n桌|2|300|600\n椅|8|50|450": None,
            "学历|人数|占比\n本科|120|60%\n硕士|50|30%\n博士|30|15%": None,
        },
        right=["项目|金额\n设备|300\n安装|450\n合计|750", "班级|人数|平均分\n一班|40|82\n二班|42|86\n合计|82|84"],
    )
]
