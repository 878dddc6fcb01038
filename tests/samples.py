"""A sample of each markup and data format. ✗ marks a slip that must be fixed and ○ one that must be left."""

import json


def marked(sample, fixed):
    return sample.replace("○", "建").replace("✗", "健" if fixed else "建")


SITE = """---
title: "✗康 \\"指南\\""
description: >
  祝你身体✗
  康！
summary: ✗康 # ○康
slug: ○康
menu: {title: ○康}
---
!!! note "✗康"

    ✗康

    === "✗康"

        ✗康

            ○康

??? example
    ```python
    print("○康")

    x = "○康"
    ```
    ✗康

--8<-- "○康.md"

--8<--
○康.md
--8<--

<<< @/snippets/○康.js

::: tip ✗康
✗康
:::

:::note[✗康]{#○康}
- ✗康
:::

:::{code-block} python
○康
:::

/// note | ✗康
✗康
///

{{< highlight python >}}
print("○康")

# ○康
{{< /highlight >}}

{{< figure src="/○康.png" caption="✗康" >}} [✗康的]({{< ref "○康.md" >}})

{{% aside %}}
✗康
{{% /aside %}}

{% codeblock lang:python %}
print("○康")
{% endcodeblock %}

{% note info %}✗康{% endnote %} {% post_link ○康 %} `{% raw %}` ✗康

术语○
:	康，✗康

    ✗康

        ○康

: ✗康

> [!NOTE]
> 变量$PATH很重要，✗康！变量$HOME也是。

![✗康的**✗康**](○康.png){ width="○康" } ![○康.png](a.png) ![○康] {!○康.md!}

正文
    ~~~
    ○康
    ~~~

*[○康]: ✗康

[○康]: a.png
"""
MDX = """import A from "./○康.md";
export const a = {
  b: "○康",

  c: "○康",
};

# ✗康

<Tabs values={[{label: "○康", test: (a) => a > 1 ? "○康" : `}○康`}]}>
    <TabItem value="○康" title="✗康">
        身体<b>✗</b>康 {a["○康"]} <code>○康</code>

        ```js
        ○康
        ```
    </TabItem>
</Tabs>

<CodeBlock>
○康
</CodeBlock>

{/* ○康 */}
{/* jiaodui: ignore-next-line */}
○康

✗康 \\{很好，✗康\\} `{` ✗康
"""
RST = """.. _○康:

========
✗康指南
========

:○康: ✗康

身体 **✗康** 和 ``○康`` ，:ref:`○康` ，:ref:`✗康的 <○康>` ，`✗康网 <https://a.cn/○康>`_ ，`○康`_ ，
还有 |○康| 、 :math:`○康` 、 ○康_ 和脚注 [#○康]_ ，祝你身体✗
康::

    print("○康")

    ○康

- ✗康，例如::

    ○康

  ✗康

#. ✗康

>>> "○康"
○康

.. note:: ✗康，
   ✗康

   ✗康

.. code-block:: python
   :caption: ✗康
   :name: 名○康

   ○康

.. figure:: ○康.png
   :alt: ✗康

   ✗康

.. contents:: :class: ○康

.. toctree::

   ○康

.. |○康| image:: ○康.png
.. [#○康] ✗康

.. ○康
   ○康

+------+----------+
| ✗康 | ``○康`` |
+------+----------+

====  ========
✗康  ``○康``
====  ========

==== ====
✗康 ✗康
==== ====
✗康 ✗康
==== ====

:○康:

  ✗康 <a@b.cn> https://a.cn/b

.. jiaodui: ignore-next-line

○康

✗康
    ✗康
"""
LATEX = r"""\documentclass{ctexart}
\newcommand{\○康}[1]{\begin{center}○康#1}
\def\a#1{○康}
\lstnewenvironment{demo}{}{}
\title{✗康}
\begin{document}
\section[✗康]{✗康指南}\label{sec:○康}
身体\textbf{✗}康，见\ref{○康}和\cite[○康]{○康}，\○康{} 祝你身体✗
康，✗% ○康
康，50\% ✗康\footnote{✗康。}，$\text{○康}$ \[○康\] \verb|○康%| \url{a.cn/%○康} \href{○康%20}{✗康}。
\textcolor{○康}{✗康}{\bfseries ✗康} \lstinline[a=b]!○康! \mintinline{c}{○康} \texttt{○康}

○

康\includegraphics[width=1cm]{○康.png}\input{○康}
\begin{itemize}
  \item[✗康] ✗康 [✗康]
\end{itemize}
\begin{tabular}{○康}
○ & 康 \\ \multicolumn{2}{c}{✗康}
\end{tabular}
\begin{lstlisting}
○康 { $
\end{lstlisting}
\begin{demo}○康\end{demo}
\begin{align*}○康\end{align*}
% jiaodui: ignore-next-line
○康
✗康
\end{document}
"""
TYPST = """#import "○康.typ": ○康
#set text(font: "○康")
#let ○康 = (a: "○康", b: [✗康])
#show "○康": it => { let ○康 = 1; [✗康] }

= ✗康指南○ <○康>
康，身体*✗*康，`○康` $"○康$" + ○康$ @○康 https://a.cn/b ✗康，#○康 祝你身体✗
康，#strong[✗]康，#link("○康")[✗康]，\\#，✗康 [✗康] // ○康

- ✗康○
- 康
/ ✗康: ✗康

#figure(image("○康.png"), caption: [✗康])
#figure(table([○], [康]), caption: "✗康")
#link("○康", "✗康") 身体#link("○康", [✗])康 #heading(level: 2, supplement: "○康", "✗康")
#if ○康 == "○康" [✗康] else { ○康 } ✗康
/* ○康 /* ○康 */ ○康 */
```py
○康
```
// jiaodui: ignore-next-line
○康
✗康
"""
_CELLS = [
    {"source": ["# ✗康\n", "\n", '身体"✗康"，✗\n', "康 `○康` $\\text{○康}$\n", "```\n", "○康"], "cell_type": "markdown"},
    {"cell_type": "code", "source": ["# ○康"], "outputs": [{"data": {"text/markdown": ["○康"]}}]},
    {"cell_type": "markdown", "metadata": {"source": "○康"}, "source": "✗康"},
    {"cell_type": "markdown", "source": ["<!-- jiaodui: ignore-next-line -->\n", "\n", "○康\n", "✗康"]},
    {"cell_type": "raw", "source": ["○康"]},
]  # fmt: skip
NOTEBOOK = json.dumps({"cells": _CELLS, "metadata": {"title": "○康"}, "nbformat": 4}, ensure_ascii=False, indent=1)
GETTEXT = r"""# ○康
msgid ""
msgstr ""
"Last-Translator: ○康\n"
"Language: zh_CN\n"

#: ○康.c:1
msgctxt "○康"
msgid "○康"
msgstr "\"✗康\" %(○康)s {○康} %1$s <a href=\"○康\">✗"
"康</a>○\n康(&F)"

msgid "Best wishes."
msgstr "我们在这里衷心地祝愿大家，万事如意，心想事成。"

msgid "a"
msgid_plural "○康"
msgstr[0] "%d 个✗康"

# jiaodui: off
msgid "b"
msgstr "○康"
# jiaodui: on

#~ msgid "c"
#~ msgstr "○康"
"""
JSON = r"""{
  "○康": "✗康 \"✗康\" {{○康}} ${○康} // ✗康",
  "list": [1.50, "✗康", {"a": ["○", "康"]}, "./○康", "图片/○康.png"],
  "more": "身体✗康，万事如意。"
}
"""
YAML = """# ○康
○康: ✗康 # ○康
quoted: ['✗康 ''✗康''', "✗康\\"\\n{○康}", {○康: ✗康}]
folded: &○ >- # ○康
  祝你身体✗
  康○

  康
literal: |
  ✗康○
  康 `○康`
plain: 身体✗
  康
? [○康]
: !include ○康
path: 文档/○康.md
# jiaodui: ignore-next-line
off: ○康
---
- ✗康
""".replace("&○", "&a")
PYTHON = '''#!/usr/bin/env python
"""✗康。

>>> print("○康")
○康

例如::

    ○康()

:param ○康: ✗康 `○康`
"""
○康 = "# ○康"  # ✗康
call(
    """○康""",
)
def f():
    \'\'\'✗康\'\'\'
    f"""○康"""
    # 我们在这里衷心地祝你身体✗
    # 康，万事如意，心想事成。

    # print("○康")
    # jiaodui: ignore-next-line
    # ○康
    return 1  # 见 文档/○康.md ✗康
'''
WISH = "我们在这里衷心地祝愿大家（包括你），万事如意，心想事成。"
JAVASCRIPT = (
    f"// {WISH}\n"
    + """/**
 * ✗康 {@link ○康}
 * @example
 * ○康()
 * @param {○康} a ✗康
 */
const a = /[/*]○康/, b = `// ○康 ${1 /* ✗康 */}`, c = '// ○康'; // ✗康
"""
)
JSX = JAVASCRIPT + "const d = <p>// ○康 {/* ✗康 */}</p>;\n"
C = (
    f"// {WISH}\n"
    + """#include "○康.h" // ✗康
#define A "/* ○康 */"
char c = '"'; /* ✗康 */ char *s = "// ○康";
/* ✗康
   @code
   ○康
   @endcode */
"""
)
SAMPLES = {
    "md": SITE,
    "mdx": MDX,
    "rst": RST,
    "tex": LATEX,
    "typ": TYPST,
    "ipynb": NOTEBOOK,
    "po": GETTEXT,
    "json": JSON,
    "jsonc": '{\n// jiaodui: ignore-next-line\n"a": "○康",\n"b": ["✗康,]", /* ○康 */],\n}',
    "yaml": YAML,
    "py": PYTHON,
    "js": JSX,
    "ts": JAVASCRIPT + "let e = <number>a; // ✗康\n",
    "tsx": JSX,
    "go": 'package a\n\n// char *s = ○康;\nimport "C"\n\n//go:embed ○康\nvar a = `// ○康`\n\n// ' + WISH + '\n// ✗康：\n//\n//\t○康()\nfunc f() {\n\t// Output:\n\t// ○康\n}\n',
    "java": '/** ' + WISH + '\n * ✗康 {@code ○康} <pre>\n * ○康\n * </pre> */\nclass A { String a = """\n// ○康\n"""; } // ✗康\n',
    "c": C,
    "cpp": C + 'auto r = R"x(\n// ○康\n)x"; ///< ✗康\n',
    "rs": '//! ' + WISH + '\n//! ✗康\n/// ```\n/// ○康\n/// ```\n/// ✗康\nfn f<\'a>() { r#"// "○康"#; } /* /* 内 */ ✗康 */\n',
}  # fmt: skip
