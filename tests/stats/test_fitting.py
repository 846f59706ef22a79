import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from folkmoot.records.errors import InputError
from folkmoot.records.score import Score
from folkmoot.stats import fitting, training
from folkmoot.stats.coder import WAVES, Coder, Features


def meaningless(texts):
    return np.array([np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.1, 8) for text in texts])


def fit(texts, codes, **options):
    return fitting.fit_coder(texts, codes, meaningless, dimension="tone", embedder="noise", **options)


def test_a_stored_coder_codes_new_texts_by_their_words_and_length():
    kinds = {"warm": "thank you {}", "cold": "go away {}", "long": "well " * 30 + "{}"}
    texts = [text.format(number) for text in kinds.values() for number in range(10)]
    coder, agreement = fit([*texts, "", "uncoded"], [*np.repeat(list(kinds), 10).tolist(), "warm", None])
    assert (agreement.n, agreement.macro_f1) == (30, 1)
    assert "2 rows" in agreement.notes[-1]
    coder.save(Path("coder.json"))
    new = ["Thank you, Ana", "Go away, Ben", "never seen " * 20]
    coded = Coder.read(Path("coder.json")).classifier.code(new, meaningless(new), np.empty((3, 0)))
    assert [code for code, _ in coded] == list(kinds)


def test_fragments_are_counted_as_scikit_learn_counts_them():
    texts = ["Thank you, thank YOU!", "", "You  go\naway", "Go, and thanks"]
    features = Features.learn(texts)
    shared = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2).fit(texts).vocabulary_
    assert features.fragments.keys() == shared.keys()
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5), vocabulary=list(features.fragments))
    weighted = theirs.transform(texts).log1p().toarray() * list(features.fragments.values())
    ours = features.of(texts, meaningless(texts))[1].toarray()[:, len(features.phrases) :]
    assert ours[:, : len(shared)] == pytest.approx(normalize(weighted))


def test_a_large_set_is_trained_in_parts(monkeypatch):
    monkeypatch.setattr(training, "TEXTS_AT_ONCE", 15)
    texts = [f"{words} {number}" for words in ("thank you", "go away") for number in range(20)]
    steps = []
    _, agreement = fit(texts, ["warm"] * 20 + ["cold"] * 20, on_step=lambda *step: steps.append(step))
    assert agreement.macro_f1 == 1
    assert steps == [(done, 7) for done in range(1, 8)]  # the embedding, five folds and the whole


def test_neither_a_speaker_nor_a_repeated_text_leaks_across_folds():
    speakers = [f"speaker{number}" for number in range(20) for _ in range(5)]
    codes = [float(number % 2) for number in range(20) for _ in range(5)]
    texts = [f"{speaker} here {turn}" for turn, speaker in enumerate(speakers)]
    assert fit(texts, codes)[1].kappa > 0.9
    for _, agreement in (fit(texts, codes, groups=speakers), fit(speakers, codes)):
        assert agreement.kappa < 0.5
    assert "not detectably better than chance" in fit(texts, codes, groups=speakers)[1].notes[-1]


def test_a_code_seen_in_one_group_only_is_never_guessed_there():
    groups = list("aaaaaaaabbbbbbbbcccccccc")
    texts = [f"{group} {number}" for number, group in enumerate(groups)]
    _, agreement = fit(texts, ["x"] * 8 + ["y"] * 15 + ["z"], groups=groups)
    assert agreement.confusion[0][0] == 0
    assert any("Too rare" in note and "z" in note for note in agreement.notes)


@pytest.mark.parametrize(
    ("codes", "groups", "cause"),
    [
        ([0.0, 1.0] * 5, None, "needs 20 to"),
        ([0.0] * 29 + [1.0], None, "two codes"),
        (list(map(str, range(60))), None, "60 different codes"),
        ([0.0, 1.0] * 15, ["a", "b"] * 15, "3 different groups"),
    ],
)
def test_too_little_to_learn_from_is_refused(codes, groups, cause):
    with pytest.raises(InputError, match=cause):
        fit([f"text {number}" for number in range(len(codes))], codes, groups=groups)


@pytest.mark.parametrize(
    "damage",
    [{"stakes": [1]}, {"biases": [0]}, {"weights": [[0, 1], [1]]}, {"biases": [0, np.nan]}, {"features": {}}],
)
def test_a_damaged_coder_is_refused(damage):
    about = {"dimension": "tone", "embedder": "noise", "examples": 20, "macro_f1": 1, "kappa": 1}
    sound = {
        "codes": [0, 1],
        "features": {"phrases": {}, "fragments": {}, "openings": {}},
        "weights": [[0] * (1 + WAVES)] * 2,
    }
    sound |= {"biases": [0, 0], "bars": [0, 0], "stakes": [1, 1]}
    path = Path("coder.json")
    path.write_text(json.dumps(about | {"classifier": sound}))
    assert Coder.read(path).classifier.codes == [0, 1]
    path.write_text(json.dumps(about | {"classifier": sound | damage}))
    with pytest.raises(InputError, match="not a coder"):
        Coder.read(path)


def test_a_judges_scores_are_learnt_from_and_read_from_a_run(cli, server, town):
    from folkmoot import deliberate, judge

    rows = [f"Point {n} stands.,{n % 2},{'NA' if n == 7 else n % 2 + n / 100}" for n in range(40)]
    Path("coded.csv").write_text("\n".join(["text,tone,odd.odd", *rows]))
    fit = ("fit", "coded.csv", "--text", "text", "--label", "tone", "--json", "--out", "coder.json")
    assert "no scores by 'other'" in cli(*fit, "--judge", "other").stderr
    assert json.loads(cli(*fit, "--judge", "odd").stdout)["macro_f1"] > 0.9

    def odd(case):
        return [Score(judge="", dimension="odd", value=t.id % 2, reason="So.", turn=t.id) for t in case.turns]

    with pytest.raises(InputError, match="Judge the run with that judge first"):
        judge(run := deliberate(town), coder="coder.json")
    coded = judge(judge(run, judges=odd), coder="coder.json")
    assert [score.value for score in coded.scores if score.judge == "coder"] == [1, 0] * 3
