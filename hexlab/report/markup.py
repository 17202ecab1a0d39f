"""Tables as Markdown and LaTeX. Whatever is in a label stays text."""

import re

from hexlab.report.language import tr
from hexlab.report.table import Table
from hexlab.support.digests import digest

_LATEX = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "～": r"$\sim$",  # ctex's default font sets it too high for a range
    # At the start of a row, these would be taken as arguments of the \\ before it.
    "[": "{[}",
    "*": "{*}",
}


def markdown(tables: list[Table], about: str) -> str:
    blocks = []
    for table in tables:
        header = [_markdown_text(column.header) for column in table.columns]
        rule = [":--" if column.is_text else "--:" for column in table.columns]
        rows = [header, rule, *(map(_markdown_text, row) for row in table.rows)]
        body = "".join(f"| {' | '.join(row)} |\n" for row in rows)
        blocks.append(f"**{_markdown_text(table.title)}**\n\n{body}")
        if table.footnote:
            blocks.append(f"{_markdown_text(table.footnote)}\n")
    return "\n".join([*blocks, f"{_markdown_text(about)}\n"])


def latex(tables: list[Table], name: str, about: str) -> str:
    """`name` goes into the labels, and `about` into the captions."""
    blocks = ["% Needs \\usepackage{booktabs,graphicx}, and ctex or xeCJK for Chinese text."]
    stem = "-".join(re.findall("[a-z0-9]+", name.lower())) or "run"
    stem += "" if name.isascii() else f"-{digest(name)[:6]}"  # or two Chinese names would clash
    printed = (each for each in tables if not all(column.detail for column in each.columns))
    for number, whole in enumerate(printed, start=1):
        table = whole.without_details()
        cells = [map(_latex_text if c.is_text else _latex_number, c.cells) for c in table.columns]
        # A row with nothing but its name had only details, as the baseline of a scaling study does.
        rows = [row for row in zip(*cells, strict=True) if len(row) == 1 or any(row[1:])]
        is_plain = table.title.startswith(tr("Results"))
        words = tr("Results of {about}.") if is_plain else tr("{title}. {about}.")
        caption = f"{words.format(title=table.title, about=about)} {whole.footnote or ''}"
        caption = re.sub(r"(?<=\d)[x×](?=\d)", r"$\\times$", _latex_text(caption))
        alignment = "".join("l" if column.is_text else "r" for column in table.columns)
        header = [
            r"\shortstack[{}]{{{}}}".format(
                side,
                r"\\".join(rf"\strut {_latex_text(line)}" for line in column.header.split("\n")),
            )
            for side, column in zip(alignment, table.columns, strict=True)
        ]
        label = stem if number == 1 else f"{stem}-{number}"
        lines = [
            r"\begin{table}\centering\small\setlength{\tabcolsep}{4pt}",
            rf"\setlength{{\belowcaptionskip}}{{4pt}}\caption{{{caption}}}",
            rf"\label{{tab:{label}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
        blocks.append("\n".join(lines))
    return "\n".join(blocks) + "\n"


def _markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def _latex_number(text: str) -> str:
    if power := re.fullmatch(r"(<?)([\d.]+)e-0?(\d+)", text):
        factor = "" if power[2] == "1" else rf"{power[2]}\times"
        return f"${power[1]}{factor}10^{{-{power[3]}}}$"
    with_dashes = re.sub(r"(?<=\d)-(?=\d)", "--", _latex_text(text))
    return re.sub(r"(?<![\d-])([-+])(?=\d)", r"$\1$", with_dashes)
