"""What comparing conditions gives. A number that could not be had is None, never NaN."""

from typing import Literal

from folkmoot.records.base import Record

ALPHA = 0.05

Interval = tuple[float, float]  # 95%, and never corrected for the number of tests


class Group(Record):
    """One condition: a level of each factor."""

    level: str
    levels: dict[str, str]  # factor: level
    n: int  # rows with a score
    missing: int
    units: int  # the clusters that those rows came from, or n where nothing clusters them
    mean: float | None  # each unit counts once
    sd: float | None = None
    interval: Interval | None = None
    alongside: dict[str, float | None] = {}  # means of what could fake an effect, such as words spoken


class Tested(Record):
    units: int  # the independent rows or clusters that the test rests on
    p: float | None = None
    p_adjusted: float | None = None
    untested: str | None = None  # why there is no p

    @property
    def detected(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < ALPHA


class Contrast(Tested):
    """A level less its factor's control, with the other factors held equal."""

    factor: str
    level: str
    control: str
    test: Literal["paired", "welch"]
    exact: str | None = None  # the test that gave `p`, where the outcome is yes or no
    difference: float | None = None
    interval: Interval | None = None
    effect_size: float | None = None  # Hedges' g, on the spread of the units within a condition
    t: float | None = None
    df: float | None = None
    p_permutation: float | None = None

    @property
    def test_name(self) -> str:
        by_t = "paired t-tests" if self.test == "paired" else "Welch's t-tests"
        return f"{self.exact} tests" if self.exact else by_t


class Effect(Tested):
    """A main effect or an interaction. A main effect has no `p_adjusted`: its contrasts speak for it."""

    factors: list[str]
    f: float | None = None
    df: int | None = None
    df_error: int | None = None
    p_robust: float | None = None  # without assuming equal variances; `p_adjusted` starts from the larger p

    @property
    def name(self) -> str:
        return " × ".join(self.factors)


class Comparison(Record):
    score: str
    by: list[str]
    pair: str | None
    clusters: int | None
    exploratory: bool = False
    groups: list[Group]
    contrasts: list[Contrast]
    effects: list[Effect]
    family: int = 0  # how many tests Holm's correction covered
    findings: list[str] = []
    notes: list[str] = []

    @property
    def claims(self) -> list[Contrast | Effect]:
        """The tests that a finding may rest on."""
        return [*self.contrasts, *(effect for effect in self.effects if len(effect.factors) > 1)]


class StudyComparison(Record):
    pair: str
    clusters: int
    primary: list[str]
    outcomes: list[Comparison]  # the primary ones first
    findings: list[str]  # all of them together raise a false alarm in at most 5% of studies
    leads: list[str]  # what stands out only within an exploratory outcome
    notes: list[str]
