"""Tables as LaTeX and transcripts as Markdown. Whatever anyone wrote stays text in both."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from folkmoot.records.run import Run
from folkmoot.records.text import printable
from folkmoot.reports.wording import extent, history, minus, section_of, undecided
from folkmoot.stats.layout import Layout

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # after \\ or !, each would mean something
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "−": "$-$", "–": "--", "×": r"$\times$", "±": r"$\pm$"}
)
_MOST_FLOATS = 12  # LaTeX fails when too many tables wait for a place
_ROWS_A_PAGE = 36
_MARKDOWN = re.compile(r"[\\`*\[\]<>#|$&~]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def latex_text(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split()))).translate(_LATEX)


def latex(tables: Iterable[Layout], source: str) -> str:
    blocks = ["% Needs \\usepackage{booktabs, graphicx}.\n"]
    for count, part in enumerate((part for table in tables for part in _by_the_page(table)), 1):
        blocks.append(_latex_table(part, source))
        if count % _MOST_FLOATS == 0:
            blocks.append("\\clearpage\n")
    return "\n".join(blocks)


def _by_the_page(table: Layout) -> Iterator[Layout]:
    for start in range(0, len(table.rows), _ROWS_A_PAGE):
        title = table.title + ", continued" * (start > 0)
        yield table._replace(title=title, rows=table.rows[start : start + _ROWS_A_PAGE])


def _latex_table(table: Layout, source: str) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    left = table.text_columns
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{latex_text(f'{table.title}. {source}')}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * left}{'r' * (len(table.columns) - left)}}}",
        r"\toprule",
        line(column.replace("_", " ") for column in table.columns),
        r"\midrule",
        *(line([*row[:left], *map(minus, row[left:])]) for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def markdown_text(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", " ".join(printable(text).split())))


def markdown(run: Run, source: str, heading: str = "") -> str:
    """What was said aloud, and the decision."""
    about = [run.scenario.topic] * bool(heading) + [source, extent(run), *history(run)]
    about += ["This run is incomplete."] * (run.status != "complete")
    blocks = [f"# {markdown_text(heading or run.scenario.topic)}", markdown_text(" ".join(about))]
    return "\n\n".join([*blocks, *_said(run)]) + "\n"


def _said(run: Run) -> Iterator[str]:
    for section, turns in groupby(run.turns, section_of):
        if not run.imported_from:
            yield f"## {section}"
        for turn in turns:
            kind = turn.shown_kind
            remarks: Sequence[str] = [kind] * (kind != "speech") + ["cut off"] * turn.truncated
            yield f"**{markdown_text(turn.speaker)}** ({', '.join([f'turn {turn.id}', *remarks])})"
            if turn.text.strip():
                yield _quoted(turn.text)
    if (decision := run.decision) and decision.method != "none":
        yield f"## {decision.heading}"
        yield _quoted(decision.outcome) if decision.outcome else markdown_text(undecided(decision))
        yield from filter(None, [markdown_text(decision.summary)])
    if objections := run.decision and run.decision.said("minority"):
        yield "## Minority report"
        for each in objections:
            yield from (f"**{markdown_text(each.author or 'One who objected')}**", _quoted(each.text))


def _quoted(text: str) -> str:
    """So that no line of it can pass for another speaker's."""
    return "\n>\n".join(f"> {markdown_text(line)}" for line in text.splitlines() if line.strip())
