"""Scenarios from a set of questions, as benchmarks and spreadsheets save them."""

import ast
import re
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.files import read_text
from folkmoot.records.grids import WORKBOOKS, csv_rows, csv_text, first_rows
from folkmoot.records.json_values import json_key, parse_json
from folkmoot.records.tables import MAX_BYTES, read_table
from folkmoot.records.text import LONGEST_ANSWER, same_answer

_QUESTION = ("question", "stem", "problem", "prompt", "input")
_ANSWER = ("answer", "correct answer", "answer key", "final answer", "target", "label", "correct", "gold")
_OPTIONS = ("options", "choices", "possible answers", "endings")
_AS_WRITTEN = "as written"
_OPTION_COLUMN = re.compile(r"[a-j]|(?:option|choice) ?(?:[a-j]|\d+)")
_IN_THE_QUESTION = re.compile(r"\(([A-J])\) (.+?)(?= \([A-J]\) |$)", re.MULTILINE)
_CROSS_REFERENCE = re.compile(r"\b[A-J],? (?:and|or|nor|&) [A-J]\b|\b(?:the|all) above\b")
# A string in a list, and what NumPy prints around it: no commas, and `array(..., dtype=object)`.
_PRINTED = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")(\s+(?=['"]))?|array\(|,\s*dtype=\w+\)""")


def is_question_set(path: Path) -> bool:
    if path.suffix.lower() == ".json":  # one object alone is a scenario
        return bool(re.match(r"\s*(\[|\{.*\}\s*\n\s*\{)", read_text(path, MAX_BYTES)))
    return path.suffix.lower() in (".jsonl", ".csv", ".tsv", *WORKBOOKS)


def open_questions(path: Path) -> list[Document]:
    """A scenario for each row. Where an answer can be read in two ways, the other rows settle it."""
    read = [_question(row, f"{path.stem}-{n}", where) for n, (where, row) in enumerate(_rows(path), 1)]
    ways_by_row = {frozenset(readings) for document, readings in read if document.data["options"]}
    if not ways_by_row and len(read) > 1 and all(found[_AS_WRITTEN] in list("ABCDE") for _, found in read):
        raise read[0][0].error("the answers are letters. Put the options under `options`, or A, B and so on.")
    for document, readings in read:
        fit_all = {way: text for way, text in readings.items() if all(way in ways for ways in ways_by_row)}
        answers = fit_all or readings
        document.data["answer"], *others = set(answers.values())
        if others:
            choices = " or ".join(f"'{text}' ({way})" for way, text in answers.items())
            raise document.error(f"the answer could be {choices}. Give the answers as letters.")
    return [document for document, _ in read]


def _rows(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each row with its place in the file."""
    if path.suffix.lower().startswith(".json"):
        data = parse_json(path, read_text(path, MAX_BYTES))
        rows = data if isinstance(data, list) else [data]
        return [(f"{path}, row {n}", row if isinstance(row, dict) else {}) for n, row in enumerate(rows, 1)]
    text = "" if path.suffix.lower() in WORKBOOKS else csv_text(path, MAX_BYTES)
    if (top := first_rows(text, ",", 9)) and all(row.cells[5:] in map(list, "ABCD") for row in top):
        keys, rows = ["question", *"abcd", "answer"], csv_rows(path, text, ",")  # MMLU's have no header
    else:
        table = read_table(path, _QUESTION)
        keys = [json_key(table.column(name)) for name in table.columns]
        rows = list(zip(table.lines, map(dict.values, table.rows), strict=True))
    return [(f"{path}:{line}", dict(zip(keys, cells, strict=False))) for line, cells in rows]


def _cell(row: dict[str, Any], *names: str) -> Any:
    return next((row[name] for name in names if row.get(name) not in (None, "")), "")


def _question(row: dict[str, Any], name: str, where: str) -> tuple[Document, dict[str, str]]:
    """The scenario, and its answer under each reading that fits. No other column is read: it may tell."""
    if isinstance(row.get("question"), dict):  # as ARC nests it
        row |= row.pop("question")
    document = Document({}, name, origins={(): where}, id=str(_cell(row, "id", "question id", "qid")))
    hidden = _listed(_cell(row, "hidden information"))
    topic = _cell(row, *_QUESTION) or ("Which option is right?" if hidden else "")
    answer = str(_cell(row, *_ANSWER)).rpartition("####")[2].strip()  # GSM8K's working comes first
    if not (topic and answer):
        raise document.error(f"a row needs a `question` and an `answer`. Its columns: {', '.join(row)}.")
    try:
        options, readings = _options(_labelled(row, str(topic), answer), answer)
    except KeyError, TypeError, ValueError:
        raise document.error('write the options as ["one", "two"], or in columns A, B and so on.') from None
    if not readings:
        raise document.error(f"the answer {answer!r:.60} is not one option, one number or a few words.")
    context = _cell(row, "context", "passage") or (_cell(row, "description") if hidden else "")
    shared = [context, *_listed(_cell(row, "shared information"))]
    cast = [{"name": f"Agent {n}", "knows": fact} for n, fact in enumerate(hidden or [None] * 3, 1)]
    document.data = {"topic": topic, "situation": "\n".join(map(str, shared)), "personas": cast}
    document.data |= {"options": options, "decision": "reasoned"}
    return document, readings


def _labelled(row: dict[str, Any], topic: str, answer: str) -> dict[Any, Any]:
    """The options by their labels: from one cell, from a column each, or from within the question."""
    columns = sorted(filter(_OPTION_COLUMN.fullmatch, row), key=lambda key: (len(key), key))
    given = _listed(_cell(row, *_OPTIONS)) or [_cell(row, column) for column in columns]
    if not given:
        return dict(_IN_THE_QUESTION.findall(topic)) if re.fullmatch(r"\(?[A-J]\)?", answer) else {}
    if isinstance(given, dict):
        return dict(zip(given["label"], given["text"], strict=True)) if "text" in given else given
    if isinstance(given[0], dict):
        return {option["label"]: option["text"] for option in given}
    return {chr(ord("A") + n): option for n, option in enumerate(given)}


def _options(given: dict[Any, Any], answer: str) -> tuple[list[str], dict[str, str]]:
    """The options as a ballot shows them, and which of them the answer is under each reading."""
    shown = texts = {str(label).upper(): str(text).strip() for label, text in given.items() if text != ""}
    if not texts:
        is_short = len(answer) <= LONGEST_ANSWER and answer[0] not in "[{"
        return [], {_AS_WRITTEN: answer} if is_short else {}
    if len(set(map(str.casefold, texts.values()))) < len(texts) or _CROSS_REFERENCE.search(str(texts)):
        shown = {label: f"({label}) {text}" for label, text in texts.items()}  # for a shuffled ballot
    mark = answer.upper().removesuffix(".0").strip("().")
    ways = {}
    if mark in texts:
        ways["as a label"] = mark
    else:
        for first in (0, 1):
            numbered = {str(number): label for number, label in enumerate(given, first)}
            if mark in numbered:
                ways[f"counting from {first}"] = numbered[mark]
    exact = [label for label, text in texts.items() if text == answer]
    alike = exact or [label for label, text in texts.items() if same_answer(text, answer)]
    if len(alike) == 1:
        ways["as text"] = alike[0]
    return list(shown.values()), {way: shown[label.upper()] for way, label in ways.items()}


def _listed(cell: Any) -> Any:
    """A list in a table's cell: as JSON, Python or NumPy prints it, or parted by |, lines or semicolons."""
    if not isinstance(cell, str):
        return cell
    try:
        return ast.literal_eval(_PRINTED.sub(lambda found: (found[1] or "") + "," * bool(found[2]), cell))
    except SyntaxError, ValueError, TypeError, MemoryError, RecursionError:  # as its manual lists them
        return [part for part in cell.split(next((mark for mark in "|\n;" if mark in cell), "|")) if part]
