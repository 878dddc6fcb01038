"""Rates and changes that disagree with the numbers that they are made of."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise, permutations

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.quantities import (
    Quantity,
    is_ratio,
    percents_in,
    quantities_in,
    sentence_start,
    shown,
    total_of,
)
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.surroundings import after

_PERCENT = r"(?P<at>\d{1,3}(?:\.\d{1,3})?) ?[%％]"
_FRACTION = r"(?<![\d./])(?P<part>\d{1,7}) ?[/÷] ?(?P<whole>\d{1,7})(?![\d./])"
_FRACTIONS = (
    rf"(?=\d)(?<![\d.]){_PERCENT} ?[（(]{_FRACTION}[）)]",
    rf"(?=\d)(?<![+×*−-]){_FRACTION}(?: ?[×*] ?100[%％] ?[=≈]| ?[=≈（(]) ?{_PERCENT}",
)
_OF_ALL = "(?:全部|全体|所有|有效|总|调查|受访|被调查|合同|样本|问卷|[人总]?[数量额价体]|者|对象|病例)*"
_SHARE = (
    r"[^\d，,。；;、（(]{0,10}[，,（(]? ?"
    r"(?:所?占(?P<base>[^\d，,。；;、]{0,10}?)的?(?:比[例重]?)?[为达是]?[到了]?|(?<=[（(])|比[例重][为达]) ?"
)
_AMONG = r"[^\d。]{0,12}?(?:[，,。]其中|中[，,]?)[^\d，,。]{0,16}"
_NAMED = r"(?P<stem>[一-鿿]{2})率(?:[为达是：:]|达到|高达|仅为)? ?\Z"
_SAME_THING = (
    "准确 正确 答对",
    "回收 收回 应答 响应",
    "发生 出现 发病",
    "检出 检测出 检测到 识别出",
    "合格 达标 满足 符合",
    "随访 完成",
)
_BREAK = r"[\d，,。；;、\n]"
_COUNTED = {*"人例份个家件项户台篇张幅条次起株只组批所元"}
_UP = "增[长加大]|提[高升]|上[升涨调]|[攀跃]升|扩大|延长|[升增涨]"
_DOWN = "下[降跌滑调]|降低|减[少小]|缩[短小减]|回落|[降减跌]"
_FROM_TO = rf"(?:(?P<up>{_UP})|(?P<down>{_DOWN})|调整|变)了?[到至为]了?"
_BY = (
    rf"(?:(?:{_UP}|{_DOWN}|[高多]出|节[省约])了?|(?:[增降涨]幅|增长率|(?:{_UP}|{_DOWN})幅度)(?:[为达是]|达到)?) ?(?=\d)"
)
_OWNER = r"(?:[^，,。；;、]{1,16}的|\d{4}年[底末初]?|原来|原先)?(?:每[^\d\W]{1,3}|人民币|[¥￥])? ?"
_RANK = "排[名位行]|名次|位[次居列]|负|零下|贬|汇率|亏|降幅"
_LESS_IS_BETTER = "精度|分辨|误差|成绩|纪录|灵敏|耗|延|时间|损失|错误|制程|工艺|性能"
_TIMES = ("秒", "毫秒", "分钟", "小时", "天", "ms", "s", "min")
_MOST_NUMBERS = 24


def _note(stated: Quantity, how: str, value: Decimal) -> Hit:
    return Hit(stated.start, stated.end, None, {"how": how, "value": shown(value, stated)})


def _not_the_ratio(stated: Quantity, part: Decimal, whole: Decimal) -> Hit:
    return _note(stated, f"{shown(part)} ÷ {shown(whole)}", 100 * part / whole)


def _wrong_fractions(text: str) -> Iterator[Hit]:
    for match in (match for pattern in _FRACTIONS for match in compiled(pattern).finditer(text)):
        part, whole = Decimal(match["part"]), Decimal(match["whole"])
        stated = next(quantities_in(text, match.start("at"), match.end()), None)
        if stated and part < whole and not stated.is_vague and not is_ratio(stated, part, whole):
            yield _not_the_ratio(stated, part, whole)


def _can_be_made(stated: Quantity, parts: Sequence[Quantity], wholes: Sequence[Quantity]) -> bool:
    """From a part, its complement or a run of parts, over a whole, or a whole less or plus something."""
    runs = {run for at in range(len(parts)) for run in accumulate(part.value for part in parts[at : at + 4])}
    bases = {a.value + sign * b.value for a, b in permutations(wholes, 2) for sign in (1, -1) if stated.step < 1}
    slack = max(found.slack for found in (*parts, *wholes))
    if any(is_ratio(stated, part.value, base, slack) for part in parts for base in bases):
        return True
    return any(
        is_ratio(stated, part, whole, slack)
        for whole in {*(whole.value for whole in wholes), total_of(parts)}
        for run in runs
        for part in (run, whole - run)
    )


def _share_of(text: str, count: Quantity, stated: Quantity) -> Match | None:
    is_pair = stated.unit == "%" and count.unit in _COUNTED and not (count.is_vague or stated.is_vague)
    return compiled(_SHARE).fullmatch(text, count.end, stated.start) if is_pair else None


def _counted_shares(text: str, stated: Quantity, base: str | None) -> list[tuple[Quantity, Quantity]]:
    """Each count in the sentence with its share, if that is of the same whole."""
    end = stated.end + len(after(text, stated.end, 200).partition("。")[0])
    pairs = pairwise(quantities_in(text, sentence_start(text, stated.start), end))
    links = ((pair, _share_of(text, *pair)) for pair in pairs)
    return [pair for pair, link in links if link and (not base or link["base"] in (base, "", None))]


def _implied_whole(pairs: Sequence[tuple[Quantity, Quantity]]) -> list[Decimal]:
    """Of two shares or more, since the whole may stand in an earlier paragraph."""
    count, share = max(pairs, key=lambda pair: pair[1].value)
    return [Decimal(round(100 * count.value / share.value))] if len(pairs) > 1 and share.step < 1 <= share.value else []


def _wrong_share(text: str, earlier: list[Quantity], stated: Quantity) -> Hit | None:
    """其中男生120人，占60%: of a whole that the text states, or that the shares beside it agree on."""
    if not earlier or not (link := _share_of(text, count := earlier[-1], stated)):
        return None
    pairs = [pair for pair in _counted_shares(text, stated, link["base"]) if pair[0].unit == count.unit]
    parts = [part for part, _ in pairs]
    siblings = [(part, share) for part, share in pairs if part != count and share.value < 100]
    wholes = [q for q in reversed(earlier) if q.unit == count.unit and q.value > count.value and q not in parts]
    bases = [*(whole.value for whole in wholes), total_of(parts), *(_implied_whole(siblings) if siblings else ())]
    slack = max(found.slack for found in (count, *wholes))
    if any(is_ratio(stated, count.value, base, slack) for base in (*bases, *(q.value for q in (*earlier, *parts)))):
        return None
    if wholes and compiled(_OF_ALL).fullmatch(link["base"] or "") and _is_among(text, count, wholes[0]):
        return _not_the_ratio(stated, count.value, wholes[0].value)
    agreed = (base for base in bases if siblings and all(is_ratio(b, a.value, base, slack) for a, b in siblings))
    return next((_not_the_ratio(stated, count.value, base) for base in agreed), None)


def _is_among(text: str, part: Quantity, whole: Quantity) -> bool:
    return not whole.is_vague and compiled(_AMONG).fullmatch(text, whole.end, part.start) is not None


def _wrong_share_of_a_figure(text: str, earlier: list[Quantity], stated: Quantity) -> Hit | None:
    """保证金8万元，占总价200万元的5%."""
    if not earlier or text[earlier[-1].end : stated.start].strip("）) ") != "的":
        return None
    *others, whole = earlier
    start = sentence_start(text, whole.start)
    parts = [q for q in others if q.start >= start and q.unit == whole.unit != "" and q.value < whole.value]
    if not parts or any(found.is_vague for found in (*parts, whole, stated)) or _can_be_made(stated, parts, [whole]):
        return None
    is_share = compiled(r"[^\d；;]{0,24}(?:占|相当于|即为?)[^\d，,；;]{0,12}").fullmatch(
        text, parts[-1].end, whole.start
    )
    return _not_the_ratio(stated, parts[-1].value, whole.value) if is_share else None


def _clause_of(text: str, count: Quantity, end: int) -> str:
    lead = compiled(_BREAK).split(text[max(0, count.start - 12) : count.start])[-1]
    return lead + compiled(_BREAK).split(text[count.end : min(count.end + 12, end)])[0]


def _wrong_named_rate(text: str, earlier: list[Quantity], stated: Quantity) -> Hit | None:
    """发放300份，回收280份，回收率为95%: a count that the rate is named after, and a larger one."""
    named = compiled(_NAMED).search(text, max(0, stated.start - 7), stated.start)
    counts = [found for found in earlier if found.unit in _COUNTED]
    if not named or any(found.is_vague for found in (*counts, stated)):
        return None
    stem = "有效" if text.endswith("有效", 0, named.start()) else named["stem"]
    words = next((row.split() for row in _SAME_THING if stem in row.split()), [stem])
    clauses = {count: _clause_of(text, count, named.start()) for count in counts}
    parts = [count for count, clause in clauses.items() if any(word in clause for word in words)]
    if not parts or "率" in text[parts[-1].end : named.start()].replace("回收率", ""):
        return None
    part = parts[-1]
    wholes = [count.value for count in counts if count.unit == part.unit and count.value > part.value]
    if not wholes or _can_be_made(stated, counts, counts):
        return None
    whole = wholes[0 if named["stem"] == "回收" else -1]
    if any(denial + stem in clauses[part] for denial in "不未无非"):
        return _note(stated, f"1 − {shown(part.value)} ÷ {shown(whole)}", 100 - 100 * part.value / whole)
    return _not_the_ratio(stated, part.value, whole)


def _ends(text: str, verb: Match) -> tuple[Quantity, Quantity] | None:
    """The two numbers of 从……增加到……."""
    start = sentence_start(text, verb.start(), reach=50)
    old = next(reversed([*quantities_in(text, start, verb.start())]), None)
    new = next((q for q in quantities_in(text, verb.end(), verb.end() + 30) if q.unit not in ("年", "月")), None)
    if not (old and new) or old.is_vague or new.is_vague or old.unit not in (new.unit, ""):
        return None
    is_opened = compiled(rf"[从由]{_OWNER}\Z").search(text, start, old.start)
    is_joined = compiled(r"[^\d。；;、和与]{0,5}").fullmatch(text, old.end, verb.start())
    is_closed = compiled(_OWNER).fullmatch(text, verb.end(), new.start)
    is_compound = compiled(r"[\d:：点千百]|[、和/] ?\d").match(text, new.end)
    # 从3增加到5万 may leave the first 万 out, and a day's figure is no year's.
    is_unlike = (old.scale < new.scale and not old.unit) or _per(text, old) != _per(text, new)
    return (old, new) if is_opened and is_joined and is_closed and not (is_compound or is_unlike) else None


def _per(text: str, found: Quantity) -> str:
    return "".join(compiled("[每/]([年月日天人秒小分])").findall(text, max(0, found.start - 3), found.end + 2))


def _may_run_backwards(text: str, verb: Match, old: Quantity, new: Quantity) -> bool:
    """A rank rises as its number falls, and an error or a time is improved so."""
    subject = compiled("[；;]").split(text[sentence_start(text, old.start, reach=30) : old.start])[-1]
    is_rank = text[new.end - 1] in "位名" and verb[0][0] not in "增减扩缩"
    less_is_better = new.unit in _TIMES or (new.unit not in ("%", "分") and compiled(_LESS_IS_BETTER).search(subject))
    return bool(is_rank or (verb[0][0] == "提" and less_is_better) or compiled(_RANK).search(subject))


def _wrong_directions(context: Context) -> Iterator[Hit]:
    text = context.text
    for verb in compiled(_FROM_TO).finditer(text):
        if verb.lastgroup and (ends := _ends(text, verb)):
            old, new = ends
            is_wrong = old.value > new.value if verb["up"] else old.value < new.value
            if is_wrong and not _may_run_backwards(text, verb, old, new):
                details = {"first": old.written(text), "second": new.written(text), "verb": verb[verb.lastgroup]}
                yield Hit(old.start, new.end, None, details)


def _compared(text: str, start: int, match: Match) -> list[tuple[Quantity, Quantity]]:
    """The old and the new numbers that a stated change may be of, the likeliest first."""
    earlier = [found for found in quantities_in(text, start, match.start()) if found.unit not in ("年", "月", "日")]
    for verb in compiled(_FROM_TO).finditer(text, start, match.start()):
        if (ends := _ends(text, verb)) and compiled(r"[，,（(] ?(?:同比|相对|绝对|累计|共|即|整体)?").fullmatch(
            text, ends[1].end, match.start()
        ):
            return [ends]
    if len(earlier) < 2 or any(found.is_vague for found in earlier):
        return []
    *others, last = earlier
    alike = [found for found in reversed(others) if found.unit == last.unit]
    is_base = compiled(r"(?:[比较]|相对于)[^，,。；;]{0,24}[的（(] ?\Z").search(text, start, last.start)
    if is_base and compiled("[）)]? ?(?:相比)?[，,]?").fullmatch(text, last.end, match.start()):
        return [(last, new) for new in alike]
    years = [int(year) for year in compiled(r"((?:19|20)\d\d) ?年").findall(text, start, last.start)]
    # 2022年产值为100万元，2023年为120万元，同比增长20%
    is_elliptic = compiled(r"\d ?年(?:则|已)?(?:为|是|达|达到|增至|增[长加][到至]) ?\Z").search(text, start, last.start)
    is_yearly = is_elliptic and len(years) == 2 and years[1] == years[0] + 1 and len(others) == len(alike) == 1
    return (
        [(alike[0], last)]
        if is_yearly and compiled("[，,](?:同比|[比较]上一?年)").fullmatch(text, last.end, match.start())
        else []
    )


def _is_change(stated: Quantity, old: Quantity, new: Quantity) -> bool:
    """Writers mean several things by a change, and any will do."""
    low, high = sorted((old.value, new.value))
    change, slack = high - low, old.slack + new.slack
    if stated.unit == "倍":
        times = stated._replace(value=100 * stated.value, step=100 * stated.step)
        return is_ratio(times, change, low, slack) or is_ratio(times, high, low, slack)
    if stated.unit == "%":
        # A time that is halved is a speed that is doubled.
        if is_ratio(stated, change, old.value, slack) or (old.unit in _TIMES and is_ratio(stated, change, low, slack)):
            return True
        if old.unit not in ("%", ""):
            return False
    is_in_points = not old.unit and high <= 1 and abs(100 * change - stated.value) <= stated.step
    return is_in_points or abs(change - stated.value) <= stated.slack + min(slack, max(old.step, new.step))


def _wrong_changes(text: str) -> Iterator[Hit]:
    for match in compiled(_BY).finditer(text):
        stated = next(quantities_in(text, match.end(), match.end() + 24), None)
        if not stated or stated.start != match.end() or stated.is_vague:
            continue
        pairs = _compared(text, sentence_start(text, match.start()), match)
        if not pairs or not pairs[0][0].value or any(_is_change(stated, *pair) for pair in pairs):
            continue
        old, new = pairs[0]
        low, high = sorted(pairs[0], key=lambda found: found.value)
        how, change = f"{high.written(text)} − {low.written(text)}", high.value - low.value
        if stated.unit in ("%", "倍"):
            yield _note(
                stated, f"({how}) ÷ {old.written(text)}", change / old.value * (100 if stated.unit == "%" else 1)
            )
        elif stated.unit == (new.unit if new.unit != "%" else "个百分点"):
            yield _note(stated, how, change)


def _wrong_rates(context: Context) -> Iterator[Hit]:
    text = context.text
    yield from _wrong_fractions(text)
    yield from _wrong_changes(text)
    for stated in percents_in(text):
        start = sentence_start(text, stated.start, sentences=3, reach=300)
        earlier = [*quantities_in(text, start, stated.start)][-_MOST_NUMBERS:]
        hits = (find(text, earlier, stated) for find in (_wrong_share, _wrong_share_of_a_figure, _wrong_named_rate))
        yield from filter(None, hits)


_SOURCE = Wording("arithmetic", "算术")

RULES = [
    Rule(
        name="number.rate",
        title=Wording("A rate or a change that its own numbers do not give", "比率或增减幅度与原始数字不符"),
        message=Wording("{how} is {value}, not {old}", "{how} = {value}，与{old}不符"),
        source=_SOURCE,
        find=_wrong_rates,
        wrong={
            "发放问卷300份，回收270份，回收率为95%。": None,
            "受访者共200人，其中女性120人，占55%。": None,
            "阳性率为35.0%（12/40）。": None,
            "产量从200吨增加到260吨，增长了40%。": None,
            "准确率为92.5%，比基线的88.0%提高了5.5个百分点。": None,
        },
        right=[
            "发放问卷300份，回收270份，回收率为90%。",
            "全县有教师200人，其中特级教师12人，占全省的3%。",
            "合格率从80%提高到90%，提高了10%。",
        ],
    ),
    Rule(
        name="number.direction",
        title=Wording("A rise to less, or a fall to more", "增减方向与数字相反"),
        message=Wording("from {first} to {second} is not {verb}", "从{first}到{second}不是“{verb}”"),
        source=_SOURCE,
        find=_wrong_directions,
        wrong={"合格率从92%提高到85%。": None, "成本由去年的80万元下降至95万元。": None},
        right=["排名从第9位上升到第3位。", "定位精度从10米提高到1米。", "产量从8000吨增加到1.2万吨。"],
    ),
]
