"""Which of its runs' scores a study may set side by side."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from folkmoot.records.outcome import Outcome
from folkmoot.records.study import StudyRecord


def comparable(record: StudyRecord, outcomes: Mapping[str, Outcome]) -> dict[str, Outcome]:
    """With the scores of one version of each judge: the study's own, or else the scenario's commonest."""
    found: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for slot in record.slots:
        for each in outcomes[slot.run].judgings:
            found[slot.scenario, each.judge][each.made_by] += 1
    wanted = {key: record.judges.get(key[1], [seen.most_common(1)[0][0]]) for key, seen in found.items()}
    kept = dict(outcomes)
    for slot in record.slots:
        for each in outcomes[slot.run].judgings:
            if each.made_by not in wanted[slot.scenario, each.judge]:
                kept[slot.run] = _without(kept[slot.run], each.judge)
    return kept


def _without(outcome: Outcome, judge: str) -> Outcome:
    why = f"{judge}: Its scores are of another rubric, template, code or setting, and are left out."
    update = {
        "scores": {name: value for name, value in outcome.scores.items() if not name.startswith(f"{judge}.")},
        "unscored": [*outcome.unscored, why],
        "left_out": [*outcome.left_out, judge],
    }
    return outcome.model_copy(update=update)


def swapped_models(outcomes: Mapping[str, Outcome]) -> bool:
    """Whether a server has had more than one model behind one name."""
    pairs = {(each.model, each.served) for one in outcomes.values() for each in one.judgings if each.served}
    pairs |= {pair for one in outcomes.values() for pair in one.served.items()}
    return len(pairs) > len(dict(pairs))
