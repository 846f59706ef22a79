"""The `discourse` judge: the form of each sentence, and what became of each argument."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from typing import Literal, get_args

from pydantic import BaseModel, create_model

from folkmoot.engine.together import together
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel, Reason, cited, numbers_in
from folkmoot.nodes.judges.parts import Part
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.rating import all_cited
from folkmoot.nodes.judges.samples import Samples, sampled
from folkmoot.records.rubric import Pair, Rubric
from folkmoot.records.score import Score
from folkmoot.records.text import sentences

RUBRIC = bundled("discourse")
PART = 8000  # tokens: a part is sent again with each batch

FormName = Literal[
    "acknowledgement",
    "general argument",
    "general counter-argument",
    "specific counter-argument",
    "proposal",
    "linking word",
    "announcing a point",
    "other",
]
Reception = Literal["not answered", "covered", "discussed", "answered"]  # worth 0 to 3
_COUNTED = {"repeat": "repeated_points", "inconsistency": "inconsistencies", "correction": "corrections"}
_LOOKED_FOR = ("proposal", "repeat", "inconsistency", "repaired")
NO_CHANCE = "no later turn"  # it was criticised, and its speaker did not have the floor again

score = partial(Score, judge="discourse")


class SentenceForm(BaseModel):
    form: FormName


class Fate(BaseModel):
    reason: Reason
    turns: list[int]
    reception: Reception
    novelty: Literal["new", "repeat", "inconsistency", "correction"]
    criticism: Literal["none", "not repaired", "repaired"]


@lru_cache(maxsize=64)
def _fate(numbers: tuple[int, ...]) -> type[Fate]:
    return create_model("Fate", __base__=Fate, turns=(cited(numbers), ...))


@dataclass
class Coded:
    turn: int  # as the model numbers it
    text: str
    replies: list[int]  # the later turns of other speakers, in the part that the model read
    last_word: int  # its speaker's last turn there
    form: SentenceForm | str = ""
    fate: Fate | str | None = None  # None: it is no argument


async def discourse(case: Case, samples: Samples = 1) -> list[Score]:
    return await sampled(await case.qualified(RUBRIC, _of_a_side), samples, partial(_judge, case))


async def _of_a_side(judge_model: JudgeModel, rubric: Rubric, name: str, pair: Pair, lines: Part) -> Score:
    """For the check: the reception of A's argument, or how many of A's sentences have certain codes."""
    own = [each for each in await _code(judge_model, lines) if lines[each.turn - 1].label == "Speaker A"]
    codes = [code for each in own for code in _scores(each, {}) if code.missing or code.dimension == name]
    if codes and (name == "reception" or any(code.missing for code in codes)):
        return next((code for code in codes if code.missing), codes[0])
    hits = sum(code.label in _LOOKED_FOR for code in codes)
    return score(dimension=name, value=min(hits, rubric.dimensions[name].scale[1]), reason="")


async def _judge(case: Case, judge_model: JudgeModel) -> list[Score]:
    found = await case.read(partial(_code, judge_model), case.parts(PART))
    numbers = {line.number: count(1) for line in case.blinded.lines}
    scores = []
    for coded in (each for _, part in found for each in part):
        turn, sentence = case.blinded.turn(coded.turn), next(numbers[coded.turn])
        scores += [
            case.blinded.revealed(each, subject=turn.speaker, turn=turn.id, sentence=sentence)
            for each in _scores(coded, judge_model.unfit)
        ]
    return [*summary(scores), *scores]


async def _code(judge_model: JudgeModel, part: Part) -> list[Coded]:
    speeches = [line for line in part if line.kind == "speech"]
    last_said = {line.label: line.number for line in speeches}
    coded: dict[str, Coded] = {}
    numbers = {line.number: count(1) for line in speeches}
    for line in speeches:
        replies = [each.number for each in speeches if each.label != line.label and each.number > line.number]
        for text in sentences(line.text):
            coded[f"{line.number}.{next(numbers[line.number])}"] = Coded(
                line.number, text, replies, last_said[line.label]
            )
    for key, form in (await _in_batches(judge_model, part, "forms", coded, SentenceForm, 25, 40)).items():
        coded[key].form = form
    arguments = {
        key: each
        for key, each in coded.items()
        if not isinstance(each.form, str) and "argument" in each.form.form
    }
    schema = _fate(numbers_in(part))
    for key, fate in (await _in_batches(judge_model, part, "arguments", arguments, schema, 10, 180)).items():
        coded[key].fate = fate
    return list(coded.values())


async def _in_batches[M: BaseModel](
    judge_model: JudgeModel,
    part: Part,
    step: str,
    coded: Mapping[str, Coded],
    schema: type[M],
    size: int,
    tokens: int,
) -> dict[str, M | str]:
    keys = list(coded)

    async def ask(batch: list[str]) -> dict[str, M | str]:
        task = judge_model.render(
            f"judges/{step}", rubric=RUBRIC, sentences={key: coded[key].text for key in batch}
        )
        return await judge_model.ask_each(
            part, task, dict.fromkeys(batch, schema), f"{step}/{batch[0]}", tokens
        )

    batches = await together(ask(keys[at : at + size]) for at in range(0, len(keys), size))
    return {key: answer for batch in batches for key, answer in batch.items()}


def _scores(coded: Coded, unfit: Mapping[str, str]) -> Iterator[Score]:
    form = unfit.get("form") or coded.form
    if isinstance(form, str):
        yield score(dimension="form", value=None, reason=form, turns=[coded.turn])
    else:
        yield score(dimension="form", value=1, label=form.form, reason=f'"{coded.text}"', turns=[coded.turn])
    if coded.fate is None:
        return
    for dimension in ("novelty", "reception", "criticism") if coded.replies else ("novelty",):
        if isinstance(fate := unfit.get(dimension) or coded.fate, str):
            yield score(dimension=dimension, value=None, reason=fate, turns=[coded.turn])
            continue
        label, turns = getattr(fate, dimension), [coded.turn, *fate.turns]
        if dimension == "criticism" and label != "none":
            criticised = min({*fate.turns} & {*coded.replies} or coded.replies)
            label = label if coded.last_word > criticised else NO_CHANCE
        value = get_args(Reception).index(label) if dimension == "reception" else 1
        yield score(dimension=dimension, value=value, label=label, reason=fate.reason, turns=turns)


def summary(scores: Sequence[Score]) -> Iterator[Score]:
    """Shares and counts for the whole discussion. One that lacks a code is missing."""

    def figure(name: str, dimension: str, labels: Sequence[str], how: str, share: bool = False) -> Score:
        codes = [each for each in scores if each.dimension == dimension]
        needed = (each for each in scores if each.dimension in (dimension, "form"))
        if missing := next((each for each in needed if each.value is None), None):
            return score(dimension=name, value=None, reason=f"A code is missing. {missing.reason}")
        if share and not codes:
            return score(dimension=name, value=None, reason=f"There were none to code. {how}")
        hits = [each for each in codes if each.label in labels]
        value = round(len(hits) / len(codes), 4) if share else len(hits)
        return score(dimension=name, value=value, reason=how, turns=all_cited(hits))

    for dimension, labels, of in (("form", FormName, "sentences"), ("reception", Reception, "arguments")):
        for label in get_args(labels):
            name = label.replace(" ", "_").replace("-", "_")
            yield figure(name, dimension, [label], f"The share of {of} coded as '{label}'.", share=True)
    for label, name in _COUNTED.items():
        yield figure(name, "novelty", [label], f"The number of arguments coded as '{label}'.")
    how = "The number of arguments that another speaker criticised"
    yield figure("criticised", "criticism", ["not repaired", "repaired", NO_CHANCE], f"{how}.")
    yield figure("repaired", "criticism", ["repaired"], f"{how}, and that their own speaker then mended.")
