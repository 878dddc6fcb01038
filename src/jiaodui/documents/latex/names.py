"""What the macros and environments of LaTeX and its common packages hold."""

import re


def _each(kinds: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kinds)


MACRO_ARGUMENTS = {
    **_each("t", "textbf textit textsl textsc textsf textrm textup textmd textnormal emph underline uline uwave sout"),
    **_each("t", "hl mbox fbox makebox text alert structure enquote CJKunderline CJKunderdot CJKunderwave centerline"),
    **_each("t", "hyperref"),
    **_each("ct", "textcolor colorbox hyperlink hypertarget scalebox rotatebox raisebox parbox foreignlanguage"),
    **_each("cct", "multicolumn multirow resizebox fcolorbox"),
    **_each("oh", "part chapter section subsection subsubsection paragraph subparagraph frametitle"),
    **_each("op", "caption subcaption title subtitle framesubtitle"),
    **_each("p", "abstract thanks makecell thead"),
    **_each("l", "keywords keyword ckeywords zhkeywords cnkeywords"),
    **_each("pp", "epigraph bicaption"),
    **_each("cp", "captionof"),
    **_each("ccp", "addcontentsline"),
    **_each("a", "footnote footnotetext marginpar"),
    **_each("o", "item"),
    **_each("c", "label index color zihao vspace linespread"),
}
"""A letter for each argument in braces: `t`ext within the sentence, an `a`side in it, a `p`aragraph, a `h`eading,
a `l`ist that is split at its commas, `c`ode, or `?` if unknown. `o` is text in brackets, which otherwise hold code, and
`*` repeats the letter."""
THEOREM_ARGUMENTS = "opc"
"""ElegantBook and tcolorbox take a title and a label in braces."""
ENVIRONMENT_ARGUMENTS = {
    **_each("", "document abstract center flushleft flushright quote quotation verse"),
    **_each("c*", "figure table tabular tabularx longtable tblr minipage wrapfigure subfigure multicols columns"),
    **_each("c", "column thebibliography spacing"),
    **_each("cc", "CJK"),
    **_each("hp", "frame"),
    **_each("p", "block alertblock exampleblock"),
    **_each(THEOREM_ARGUMENTS, "theorem lemma corollary proposition definition axiom postulate example exercise"),
    **_each(THEOREM_ARGUMENTS, "remark proof problem solution property assumption conjecture conclusion"),
}
BREAKS = {*_each("", "item par newline newpage clearpage cleardoublepage maketitle hline toprule midrule bottomrule")}
DECLARATIONS = {
    *_each("", "bfseries itshape slshape scshape rmfamily sffamily normalfont bf it em rm sf selectfont protect"),
    *_each("", "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge centering noindent indent"),
    *_each("", "songti heiti kaishu fangsong lishu youyuan raggedright raggedleft"),
}
CODE_MACRO = re.compile(
    r"[A-Za-z]*(?:ref|cite[a-z]*|[sS]et(?:up)?|style|path|font)|[cC]ite[a-z]*|(?:set|use|add|new|input|include)[A-Za-z]*"
    r"|documentclass|RequirePackage|bibliography|bibitem|(?:sub)?import|subfile|lstinputlisting|verbatiminput|[gG]ls[a-z]*"
    r"|texttt|code|ensuremath|ce|SI|si|qty|tikz|hspace|rule|cline|cmidrule|geometry|author|date|titleformat"
)
DEFINITION = re.compile(
    r"[gex]?def|(?:re)?new(?:command|environment|theorem)|providecommand|lstnewenvironment"
    r"|(?:New|Renew|Provide|Declare)[A-Za-z]+"
)
VERBATIM_ENVIRONMENT = re.compile(r"(?i:verbatim|lstlisting|minted|filecontents)|^(?:comment|alltt|tcblisting|latex)$")
CODE_ENVIRONMENT = re.compile(
    r"(?i:code|tikz|picture|matrix|algorithmic)"
    r"|^(?:equation|align(?:at|ed)?|flalign|gather|multline|eqnarray|(?:display)?math|dmath|split|cases|array"
    r"|asy|axis|forest|python|java|cpp|bash|shell|sql|matlab|console|terminal)\*?$"
)
"""Unlike a verbatim one, it may be a float around the code, with a caption."""
_WITHIN_PARAGRAPH = r"(?:[^;\r\n]|(?:\r\n?+|\n)(?![ \t]*[\r\n]))"
BARE_ARGUMENTS = {
    **_each(r"[ \t]*+[^\s{}%\\]++", "input include"),
    **_each(rf"{_WITHIN_PARAGRAPH}{{0,500}}?\\endcsname", "csname ifcsname"),
    **_each(r"[^{}]{0,200}?\bin\s*\{(?>(?:[^{}]++|\{[^{}]*+\})*)\}", "foreach"),
    **_each(rf"(?=\s*[(\[\\]){_WITHIN_PARAGRAPH}{{0,2000}}+;", "tikz draw fill filldraw node coordinate shade clip"),
}
"""What these macros take without braces around it, all of it code."""
