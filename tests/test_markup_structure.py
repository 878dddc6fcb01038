"""No edit changes the structure of a markup or data format, as another parser sees it."""

import ast
import json
import re
from pathlib import Path

import docutils.core
import docutils.nodes
import polib
import pytest
import typst
import yaml
from markdown_it import MarkdownIt
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String
from pylatexenc import latexwalker
from samples import SAMPLES, marked
from structure import assert_structure_holds

PLACEHOLDER = re.compile(r"%(?:\([^)]*\))?.?|\{[^{}]*\}|<[^<>]*>|[{}$&]")


def without_strings(value):
    if isinstance(value, dict):
        return {key: without_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_strings(item) for item in value]
    return PLACEHOLDER.findall(value) if isinstance(value, str) else value


def of_markdown(text):
    tokens = MarkdownIt().enable("table").parse(text)
    inline = (child for token in tokens for child in token.children or [] if child.type != "text")
    return [(t.type, t.tag) for t in tokens], [(t.type, t.attrs, t.type == "code_inline" and t.content) for t in inline]


def of_notebook(text):
    cells = json.loads(text)["cells"]
    return [of_markdown("".join(cell["source"])) if cell["cell_type"] == "markdown" else cell for cell in cells]


def of_site(text):
    """The generators' own tags, and the values of the front matter."""
    tags = re.findall(
        r"(?m)^ *(?:: |:\t|!!!|\?\?\?|===|:::|///|--8<--|<<<|import|export)|\{\{[<%]|\{%|</?[A-Z]\w+|(?<!\\)[{}]", text
    )
    return tags, text.startswith("---") and without_strings(yaml.safe_load(text.split("---\n")[1]))


def of_rst(text):
    tree = docutils.core.publish_doctree(text, settings_overrides={"report_level": 1, "warning_stream": False})
    return [node.tagname for node in tree.findall(docutils.nodes.Element)]


def of_latex(text):
    def shape(node):
        name = getattr(node, "macroname", None) or getattr(node, "environmentname", None) or type(node).__name__
        arguments = getattr(getattr(node, "nodeargd", None), "argnlist", None)
        return name, shapes(arguments or []), shapes(getattr(node, "nodelist", None) or [])

    def shapes(nodes):
        found = [shape(node) for node in nodes if node and not isinstance(node, latexwalker.LatexCharsNode)]
        return [item for item in found if item[0] not in "%&#_${}"]

    # This parser knows nothing of code, and is thrown by the samples of it.
    text = re.sub(
        r"(?s)\\begin\{lstlisting\}.*?\\end\{lstlisting\}|\\(?:url|href|newcommand\{.*?\}\[1\])\{.*?\}", "", text
    )
    return shapes(latexwalker.LatexWalker(text).get_latex_nodes()[0])


def of_typst(text):
    # The sample's files do not exist.
    text = re.sub(r'#import .*|image\(".*?"\)', lambda found: "#let 建康 = 1" if "#" in found[0] else "[]", text)
    tree = typst.query(
        f"#metadata[{text}]".replace("#set", "//").replace("#show", "//").encode(), "metadata", ignore_system_fonts=True
    )
    return [
        name
        for name in re.findall(r'"func": "(\w+)"', tree)
        if name not in ("text", "space", "symbol", "smartquote", "sequence")
    ]


def of_gettext(text):
    entries = polib.pofile(text)
    return [(e.msgctxt, e.msgid, without_strings([e.msgstr, e.msgstr_plural])) for e in entries], entries.metadata


def of_yaml(text):
    events = yaml.parse(text, yaml.SafeLoader)
    return [(type(e), getattr(e, "implicit", None), without_strings(getattr(e, "value", ""))) for e in events]


def of_python(text):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.dump(tree)


def of_source(extension):
    def code(text):
        tokens = get_lexer_for_filename(f"a.{extension}").get_tokens(text)
        return "".join(value for kind, value in tokens if kind not in Comment and kind not in String.Doc).split()

    return code


STRUCTURES = {
    "md": of_site, "mdx": of_site, "rst": of_rst, "tex": of_latex, "typ": of_typst, "ipynb": of_notebook, "po": of_gettext,
    "json": lambda text: without_strings(json.loads(text)), "yaml": of_yaml, "py": of_python,
    **{extension: of_source(extension) for extension in ("ts", "go", "java", "c", "cpp", "rs")},
}  # fmt: skip


@pytest.mark.parametrize("extension", STRUCTURES)
def test_no_edit_changes_the_structure(extension):
    content = marked(SAMPLES[extension], False).encode()
    assert_structure_holds(extension, content, lambda data: STRUCTURES[extension](data.decode()), rounds=4)


@pytest.mark.parametrize(
    ("extension", "entry", "text"),
    [
        ("md", "！ !", "快看！[文档](a.md)"),
        ("md", "－ -", "－ 正文"),
        ("md", "艾特 @", "---\ntitle: 艾特大家\n---\n"),
        ("md", "： :", "---\ntitle: 问： 答\n---\n"),
        ("md", '“ "', '{{< figure caption="说“好" >}}'),
        ("yaml", "是 true", "a: 是"),
        ("po", "％ %", 'msgid "%d%%"\nmsgstr "已完成 %d％"'),
        ("rst", "高数 高等数学", "====  ====\n高数  课程\n====  ====\n"),
        ("rst", "（ a", "见（https://a.cn/b）"),
        ("rst", "高数 高等数学", "====\t====\n高数\t课程\n====\t====\n"),
        ("tex", "， 啊", "\\LaTeX，很好"),
        ("typ", "＝ =", "＝ 正文"),
        ("py", '” "', '"""他说“好”"""'),
    ],
)
def test_an_edit_that_would_be_read_as_markup_is_left_to_the_user(by_glossary, extension, entry, text):
    Path("jiaodui.glossary").write_text(entry, encoding="utf-8")
    result = by_glossary("fix", "-", "--type", extension, stdin=text.encode())
    assert (result.text, "left for you" in result.err) == (text, True)
