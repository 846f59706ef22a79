"""Copies of records that may be shown to participants. Only what is named here gets into them."""

import re
from pathlib import PureWindowsPath
from typing import Any

from folkmoot.records.base import Choice
from folkmoot.records.decision import INVALID, Ballot, Decision, Statement
from folkmoot.records.persona import Persona
from folkmoot.records.run import Amendment, Parent, Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import INAPPLICABLE, Judging, Score
from folkmoot.records.turn import Turn

WITHHELD = "The reason is left out of the public report."
SETTINGS = {
    *("topic", "situation", "order", "rounds", "turns", "rules", "max_sentences", "enforce", "stop_on"),
    *("perspective", "actions", "closing", "memory", "decision", "options", "poll", "sampling", "seed"),
    *("language", "guidance", "version", "window", "carry_over"),
}
BY_NAME = {"model", "moderator_model", "judge_model", "moderator", "reasoning", "judges"}  # without settings
_OF_A_TURN = {
    "id",
    "round",
    "speaker",
    "kind",
    "text",
    "truncated",
    "human",
    "edited",
    "start",
    "end",
    "phase",
}
_OF_A_SCORE = {"judge", "dimension", "subject", "value", "round", "turn", "sentence", "spread", "scale"}
_SEE_ONLY_THE_TRANSCRIPT = {"measures", "dqi", "speech_dqi", "stance", "discourse", "minutes", "coder"}
_FILE = re.compile(r"(local:)?(.*\.(?:gguf|py|ya?ml))(:\w+)?", re.IGNORECASE)


def without_folders(name: str) -> str:
    """The name of a model, policy or judge that may be a file."""
    file = _FILE.fullmatch(name)
    return f"{file[1] or ''}{PureWindowsPath(file[2]).name}{file[3] or ''}" if file else name


def public_run(run: Run) -> Run:
    # A user's own function may bear a bundled judge's name, and may read anything.
    own = {choice.name.rpartition(":")[2] for choice in run.scenario.judges if ":" in choice.name}
    unsighted = _SEE_ONLY_THE_TRANSCRIPT - own
    return Run(
        **run.model_dump(include={"status", "simulated", "imported_from", "own_graph", "ended_by", "usage"}),
        scenario=_scenario(run.scenario),
        parent=run.parent and Parent(run="", at=run.parent.at, digest=""),
        amendments=[_amendment(each) for each in run.amendments],
        tables={name: public_run(table) for name, table in run.tables.items()},
        turns=[_turn(turn) for turn in run.turns],
        decision=run.decision and _decision(run.decision),
        scores=[_score(each, each.judge in unsighted) for each in run.scores if not _tells_of_a_card(each)],
        judgings=[_judging(judging, judging.judge in unsighted) for judging in run.judgings],
    )


def _model(name: str | None) -> str | None:
    return name and without_folders(name)


def _names(choices: list[Choice]) -> list[str]:
    return [without_folders(choice.name) for choice in choices]


def _scenario(scenario: Scenario) -> Scenario:
    cast = [
        Persona(name=p.name, role=p.role, human=p.human, model=_model(p.model), agent=p.agent)
        for p in scenario.cast
    ]
    models = {key: _model(getattr(scenario, key)) for key in ("model", "moderator_model", "judge_model")}
    seating = scenario.seating()
    named: dict[str, Any] = {
        "personas": cast or scenario.size,
        "tables": "table" if scenario.tables and scenario.tables.column else len(seating) or None,
        "people": [
            {"name": n, "id": n, "columns": {"table": t}} for t, names in seating.items() for n in names
        ],
        "questionnaire": scenario.questionnaire
        and {"items": scenario.questionnaire.as_put(), "waves": scenario.waves},
        "moderator": without_folders(scenario.moderator.name),
        "reasoning": _names(scenario.reasoning),
        "judges": _names(scenario.judges),
    }
    return Scenario.model_validate(scenario.model_dump(include=SETTINGS) | models | named)


def _amendment(amendment: Amendment) -> Amendment:
    return amendment.model_copy(update={} if amendment.key in SETTINGS else {"before": None, "after": None})


def _turn(turn: Turn) -> Turn:
    spoken_to_all = turn.kind == "moderator"  # any other trigger tells of a private nudge
    return Turn(
        **turn.model_dump(include=_OF_A_TURN),
        trigger=turn.trigger if spoken_to_all else None,
        failures={"speech": WITHHELD} if turn.failed else {},
    )


def _decision(decision: Decision) -> Decision:
    def counts_only(ballots: list[Ballot]) -> list[Ballot]:
        unsigned = (
            Ballot(voter="", stage=each.stage, ranking=each.ranking[:1], reason=INVALID * each.failed)
            for each in ballots
        )
        return sorted(unsigned, key=lambda ballot: (ballot.ranking, ballot.reason))

    # Objectors are told that their reason will be published. Sorting hides the seat that it came from.
    objections = sorted(statement.text for statement in decision.said("minority"))
    chosen = Statement(kind="revised", text=decision.outcome or "", option=decision.chosen)
    return Decision(
        **decision.model_dump(include={"method", "outcome", "tied", "options", "after_turn"}),
        ballots=counts_only(decision.ballots),
        statements=[chosen, *(Statement(kind="minority", text=text) for text in objections)],
        polls=counts_only(decision.polls),
    )


def _tells_of_a_card(score: Score) -> bool:
    return (score.judge, score.dimension) == ("measures", "fact_said")


def _score(score: Score, unsighted: bool) -> Score:
    shown = score.model_dump(include=_OF_A_SCORE | ({"label", "turns"} if unsighted else set()))
    # Why a score is missing may be a server's own message, and why it does not apply may be a nudge.
    explained = unsighted and not score.missing and score.label != INAPPLICABLE
    return Score(**shown, reason=score.reason if explained else WITHHELD, model=_model(score.model))


def _judging(judging: Judging, unsighted: bool) -> Judging:
    return Judging(
        **judging.model_dump(include={"judge", "check", "self_judged", "parts"}),
        model=_model(judging.model),
        minutes=judging.minutes,
        note=judging.note if unsighted and judging.check != "failed" else "",
    )
