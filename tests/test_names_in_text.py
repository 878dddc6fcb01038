"""Chinese that something else depends on is left, and the prose beside it is not missed.

✗ marks a slip that is written, △ one that is reported and left, and ○ one that is not reported.
"""

import pytest
from structure import findings_in

from jiaodui import JiaoduiError
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.messages import speaking

CASES = {
    "tex": [
        r"\begin{theorem}{✗康定理}{○康}✗康\end{theorem} \begin{lemma}[✗康]✗康\end{lemma}",
        r"\newtcbtheorem[auto counter]{law}{定律}{}{law} \begin{law}{✗康}{○康}\end{law}",
        r"\begin{definition}[name=△康,label=○康]\end{definition} \begin{theirs}[label={○康}]✗康\end{theirs}",
        "\\input ○康.tex ✗康\n\\csname ○康\\endcsname ✗康 \\lstinline a○康a ✗康",
        r"\foreach \x/\y in {○康/{甲},乙} {✗康} \draw (○康) -- (乙); ✗康 \tikz \node[a]{○康}; ✗康",
        "\\begin{sourcecode}\n\\begin{verbatim}\n\\caption{○康}\n\\end{verbatim}\n\\caption{△康}\n\\end{sourcecode}✗康",
        "\\newenvironment{code}{}{}\\begin{code}\n○康\n\\captionof{listing}{✗康}\\label{○康}\n\\end{code}",
        "\\begin{lstlisting}[caption=△康,label=○康]\n\\caption{○康}\n\\end{lstlisting}",
        "以 \\[ 开头\n\n✗康\n\n以 $$ 开头\n\n✗康",
        r"\foreignlanguage{japanese}{○康}✗康\begin{otherlanguage}{korean}○康\end{otherlanguage}",
    ],
    "typ": [
        '#let a = (title: "△康")\n#figure(caption: "✗康") #show: f.with(title: "✗康")\n#box("○康" in a) #text("✗康")',
        "#show [△康]: it => [✗康]\n#let z = (1, 2)\n  .map(x => ○康)\n✗康",
        "#if 1 in (1,) and [△康] == [b] { ○康 } else if a [✗康] else { ○康 } ✗康",
        "#for x in {(1, 2)} { ○康 }\n#if a {\n}\nelse {\n  ○康\n}\nelse ✗康",
        '#text(lang: "ja")[○康] ✗康',
    ],
    "rst": [
        ".. versionadded:: 3.1\n   ✗康\n\n.. deprecated:: 3.2 ✗康\n\n.. deprecated-removed:: 3.1 3.4\n   ✗康",
        '.. csv-table:: ✗康\n   :header: "✗康", 乙\n   :name: ○康\n\n   "✗康, ``a,○康``", ✗康',
        ".. csv-table::\n   :delim: ;\n\n   △康;乙",
        ".. |○康| replace:: ✗康\n.. |甲| image:: ○康.png\n   :alt: ✗康",
        ".. toctree::\n\n   ✗康 <○康>\n   ○康\n\n.. theirs:: △康\n   △康\n\n✗康",
    ],
    "md": [
        "以 {{ 开头。\n\n✗康\n\n以 }} 结尾，{{ ○康 }}，{{ f('○康，好') }}，{{ {a: ○康} }}",
        "以 {{ 开头，✗康，以 }} 结尾",
        "以 {% if 开头。\n\n✗康\n\n以 %} 结尾，以 {{< a 开头。\n\n✗康\n\n以 >}} 结尾",
        "\\[✗康\\] \\(祝你身体✗康\\) \\(○康\\) \\[ a = ○康 \\]\n\n用 \\[ 开头，✗康，用 \\] 结尾",
        "$$\na\n$$\n\n✗康。\n\n$$\nb\n$$",
        "{% raw %}\n\n△康",
        "以 {/* 开头\n\n✗康",
        "<○康提示>\n\n✗康\n\n</○康提示>\n\n<○康 /> <✗康>",
    ],
    "mdx": [
        "export const a = [\n  '甲',\n\n  '○康',\n]\n\n✗康",
        "export const a = {\n  b: /[{]/,\n}\n\n✗康\n\nexport function B() {\n  // don't }\n\n  return ○康\n}\n\n✗康",
        "export const a = f(\n  /* ) */\n\n  '○康'\n)\n\nexport const b =\n\n  '○康'\n\n✗康",
        '<○康方案>✗康</○康方案> <A○康 b="○康" /> <span lang="ja">○康</span>',
        '<Tabs default="○康版"><Tab title="△康版">✗康</Tab><Tab title="✗康" /></Tabs>',
    ],
    "xhtml": [
        '<p xml:lang="ja">○康</p><p lang="KO-kr">○康</p><p lang="ja"/><p>✗康</p><p lang="jam">✗康</p>',
        '<div lang="ja">○康<p lang="zh">✗康<code>○康</code></p>○康<span lang="zh">✗康</span>○康</div>✗康',
        '<?xml version="1.0"?><p><![CDATA[a > ✗康]]></p><m:math><m:mi>○康</m:mi></m:math><code><![CDATA[○康]]></code>',
        "<p>以 <code>{{</code> 开头。</p><p>✗康</p><p>以 <code>}}</code> 结尾，用 \\begin{ 开头，✗康</p>",
    ],
    "yaml": ["a: &○康 ✗康\nb: *○康\nc: [&甲.乙 ✗康, *甲.乙]\nd: 很 *✗康"],
    "po": [
        'msgid "a"\nmsgstr "见 |△康| 和 △康_ 和 [✗康][○康] 和 [[○康]] 和 [△康] 和 [△康][] 和 [✗康](a)，✗康"',
        'msgid "a"\nmsgstr "运行 a <△康> --b=△康 f(\\"○康\\")，✗康\\n  --libs ○康,库  ✗康"',
    ],
    "go": [
        "package a\nfunc A() {\n\t// output: ○康\n}\nfunc B() {\n\t//Unordered Output:\n\t//○康\n}\n// ✗康",
        'package a\n// @Param △康 query string true "说明"\n// 见 [△康] 和 △康()，✗康\n//export ○康\nfunc f() {}',
    ],
    "py": [
        '"""✗康::\n\n  △康 = 1\n\n✗康\n\n.. code-block:: python\n   :linenos:\n\n   △康\n\n.. note::\n   ✗康\n"""',
        '"""说明\n\nArgs:\n    △康: ✗康\n    △康 (int): ✗康\n\n△康 : int\n  ✗康\n:rtype: △康\n"""',
        "a = 1  # type: ○康\nb = 2  # pylint: disable=○康\n# △康 = 1\nf()  # => △康\n\n# Output: △康\n\n# ✗康",
    ],
    "qmd": [
        '---\ntitle: ✗康\nabstract: ✗康\nparams: {a: ○康}\n---\n`r f("○康")` `{python} ○康` ✗康^[✗康]\n\n```{r}\n"○康" # ○康\n```',
        '```{python}\n#| label: fig-○康\n#| fig-cap: "✗康"\n#| tbl-cap: ✗康\nx = "○康"\n```\n\n见 @fig-△康 和 [@△康]，✗康',
        '::: {.callout-note #○康 title="✗康"}\n✗康\n:::\n\n[✗康]{.mark a="○康"} {{< include ○康.qmd >}} ![✗康](a){#fig-○康}',
        "# △康\n\n见[△康]和[✗康的][△康]\n\n# ✗康了 {- #○康}",
    ],
    "rmd": [
        '```{r ○康, fig.cap="✗康", a="○康"}\nf(fig.cap="○康")\n```\n\n图 \\@ref(fig:△康)，✗康 \\index{△康}',
        "(ref:△康) ✗康\n\n\\begin{verbatim}\n△康\n\\end{verbatim}\n\n✗康",
    ],
    "vue": [
        '<template>\n<p :a="b > \'○康\'" class="○康">{{ a < b ? "○康，好" : {a: {b: "○康"}}.a }}，✗康</p>\n'
        '<template v-if="a">✗康</template><template #b />✗康<!-- ○康 --></template>',
        '<script setup lang="ts" generic="T extends A<B>">\n// ✗康\nconst a = "<template>○康" as B<C>\n</script>\n'
        '<template><el-radio label="△康" :title="○康" value="○康">✗康</el-radio></template>\n'
        '<style>/* ○康 */</style><i18n>{"○康": "○康"}</i18n>',
        "<!-- jiaodui: off -->\n<template>○康<!-- jiaodui: on -->✗康</template>",
    ],
    "js": ["/* global ○康 */\n/**\n * @param {string} △康 ✗康\n * @returns ✗康\n */"],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("extension", "sample"), [(name, case) for name, cases in CASES.items() for case in cases])
def test_what_is_written_left_and_passed_over(extension, sample, line_end):
    sample = sample.replace("\n", line_end)
    shown = [*sample.translate(str.maketrans("✗△", "○○"))]
    document = open_document("".join(shown).replace("○", "建").encode(), extension, ReadOptions("utf-8"))
    for finding in findings_in(document, {"建康": "健康"}):
        shown[finding.place.start] = "✗" if finding.writable else "△"
    assert "".join(shown) == sample


@pytest.mark.parametrize(
    ("extension", "sample"),
    [
        ("py", '"""例如::\n\n  甲(乙,丙)\n\nArgs:\n    名称 (甲): 说明,很好\n"""'),
        ("rmd", "见图\\@ref(fig:名称)说明,很好"),
    ],
)
def test_a_mark_in_what_may_be_code_is_no_finding(extension, sample):
    found = findings_in(open_document(sample.encode(), extension, ReadOptions()), {",": "，", ":": "：", "(": "（"})
    assert [f.place.before[-2:] for f in found if not f.place.before.endswith("Args")] == ["说明"]


def test_keywords_keep_the_commas_that_part_them():
    [part] = open_document("\\keywords{机器学习,深度学习;自然语言}".encode(), "tex", ReadOptions()).parts()
    assert part.text.split() == ["机器学习", "深度学习", "自然语言"]


@pytest.mark.parametrize("opening", ["`", "```", "$", "#f(", "#f[", "#{"])
def test_typst_that_never_closes_is_not_called_clean(opening):
    with pytest.raises(JiaoduiError, match=r"line 2: . is never closed"):
        list(open_document(f"很好\n{opening}\n\n身体建康".encode(), "typ", ReadOptions()).parts())


@pytest.mark.parametrize(("extension", "content"), [("json", '{"a" 1}'), ("yaml", "a: b: c"), ("yaml", "a: \x01")])
def test_a_parsers_english_stays_out_of_a_chinese_message(extension, content):
    with speaking("zh"), pytest.raises(JiaoduiError, match=r"^[^a-z]+$"):
        list(open_document(content.encode(), extension, ReadOptions("utf-8")).parts())
