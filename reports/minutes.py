"""The minutes in a reader's words, for the page, the terminal and Markdown."""

from folkmoot.records.minutes import Minute
from folkmoot.records.run import Run
from folkmoot.records.text import counted
from folkmoot.reports.markup import markdown_text
from folkmoot.reports.public import without_folders
from folkmoot.reports.wording import listed, provenance

HEADINGS = {
    "agreed": "Agreed",
    "disputed": "In dispute",
    "proposal": "Proposals",
    "for": "Arguments for",
    "against": "Arguments against",
    "open": "Open questions",
    "unanswered": "Points that nobody answered",
    "moved": "Who moved",
}


def minutes_by_heading(run: Run) -> dict[str, list[tuple[str, Minute]]]:
    """Each item with its line."""
    sections = {
        heading: [(_line(item), item) for item in run.minutes if item.kind == kind]
        for kind, heading in HEADINGS.items()
    }
    return {heading: items for heading, items in sections.items() if items}


def _line(item: Minute) -> str:
    whose = ("between " if item.kind == "disputed" else "") + listed(item.speakers)
    return f"{item.text} ({'; '.join(filter(None, [whose, item.fate]))})"


def about_the_minutes(run: Run) -> str:
    """Who took them, and whose words they draw on and miss. Empty if none were asked for."""
    taken = [each for each in run.judgings if each.judge == "minutes"]
    if not taken:
        return ""
    judging = ([each for each in taken if each.minutes] or taken)[-1]
    if judging.check == "failed":
        return f"No minutes were taken. {judging.note}"
    spoke = dict.fromkeys(turn.speaker for turn in run.turns if turn.kind == "speech")
    quoted = {name for item in run.minutes for name in item.speakers}
    missed = [name for name in spoke if name not in quoted]
    model = without_folders(judging.model or "a model")
    lines = [f"Taken by {model}. The quotes are checked word for word; the summaries are its own."]
    lines.append(
        f"They draw on {listed(name for name in spoke if name in quoted)}." if quoted else "No item stands."
    )
    if quoted and missed:
        lines.append(f"They miss {counted(len(missed), 'speaker')}: {listed(missed)}.")
    return " ".join(filter(None, [*lines, judging.note]))


def minutes_markdown(run: Run) -> str:
    speakers = {turn.id: turn.speaker for turn in run.turns}
    blocks = [f"# Minutes: {markdown_text(run.scenario.topic)}"]
    blocks.append(markdown_text(f"{provenance(run)} {about_the_minutes(run)}"))
    for heading, items in minutes_by_heading(run).items():
        blocks.append(f"## {heading}")
        for line, item in items:
            blocks.append(f"- {markdown_text(line)}")
            quotes = (f"“{quote.text}” ({speakers[quote.turn]}, turn {quote.turn})" for quote in item.quotes)
            blocks += (f"  > {markdown_text(quote)}" for quote in quotes)
    return "\n\n".join(blocks) + "\n"
