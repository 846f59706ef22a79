import sys
from pathlib import Path

import pytest
from openpyxl import Workbook

from folkmoot import InputError, Persona, Scenario
from folkmoot.config.scenarios import Change, set_up
from folkmoot.presets.catalogue import presets

GOOD = "topic: Cars\npersonas:\n  - name: Ana\n  - name: Ben\n"


def read(text, *changes):
    Path("s.yaml").write_text(text, encoding="utf-8")
    return set_up("s.yaml", *changes).scenario


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD + "ronuds: 3", "s.yaml:5: unknown key 'ronuds'. Did you mean 'rounds'?"),
        (GOOD + "    convicton: 3", "s.yaml:5: unknown key 'convicton'. Did you mean 'conviction'?"),
        (GOOD + "rounds: many", "s.yaml:5: rounds: expected a whole number, not 'many'."),
        (GOOD + "  - name: ana", "s.yaml:5: two personas are called 'ana'."),
        (GOOD + "  - role: cook", "s.yaml:5: the key 'name' is missing."),
        (GOOD + "    conviction: 0.8", "s.yaml:5: conviction: give a whole number of per cent, such as 80"),
        (GOOD + "    model: gpt-4o", "s.yaml:5: "),
        (GOOD + "topic: Again", "s.yaml:5: the key 'topic' is there twice."),
        (GOOD + "decision: majorty", "s.yaml:5: decision: unknown value 'majorty'. Did you mean 'majority'?"),
        (GOOD + "moderator: round-robin", "s.yaml:5: unknown moderator 'round-robin'. Did you mean"),
        (GOOD + "moderator: {name: round_robin, speed: 2}", "s.yaml:5: 'round_robin' has no setting 'speed'"),
        (GOOD + "moderator: mine.py:policy", "s.yaml:5: a file never runs code"),
        (GOOD + "base_url: http://elsewhere", "s.yaml:5: unknown key 'base_url'"),
        (GOOD + "briefing: gone.pdf", "s.yaml:5: "),
        (GOOD + "prompts: {persona/speek: Go}", "s.yaml:5: there is no template 'persona/speek'. Did you"),
        (GOOD + "rounds: 1000000", "s.yaml:5: 2,000,000 turns is past the limit of 20,000."),
        (GOOD + "\tseed: 1", "s.yaml:5: YAML is indented with spaces, not tabs."),
        (GOOD + "temperature: 1", "s.yaml:5: unknown key 'temperature'. It belongs under 'sampling'."),
        (GOOD + "    occupation: cook", "s.yaml:5: unknown key 'occupation'. Choose from: name, role"),
        (GOOD + "    position: Safety is my #1 worry", "s.yaml:5: YAML drops what follows ' #'"),
        (GOOD + "    knows: [It costs $1,200]", "s.yaml:5: inside brackets, the comma would cut"),
        (GOOD + "options: [10,000, 25,000]", "s.yaml:5: inside brackets, the comma would cut"),
        (GOOD + "moderator: mine.py", "s.yaml:5: name the function too"),
        (GOOD + "prompts: {persona/closing: '{{ topic }}'}", "s.yaml:5: the template 'persona/closing' has"),
        ("topic: Cars\npersonas: 3\norder: [Ana]", "s.yaml:3: `order` goes by the personas' names"),
        ("topic: Cars\npersonas: 3\nfollows: old", "s.yaml:3: `follows` goes by the personas' names"),
        ("topic: Cars\npersonas:\n  Ana: {role: cook}", "s.yaml:2: personas: expected a list."),
        ("topic: Cars\npersonas: []", "s.yaml:2: 'personas' is empty."),
        ("topic: Cars\npersonas: gone.csv", "s.yaml:2: gone.csv: no such file."),
        ("topic: Cars", "s.yaml:1: the key 'personas' is missing."),
        ("topic: Cars: yes or no\npersonas: 3", "s.yaml:1: this is not valid YAML"),
        ("topic: {cars}\npersonas: 3", "s.yaml:1: topic: expected text. Put it in quotes"),
        ("", "s.yaml:1: expected lines of `key: value`."),
    ],
)
def test_a_mistake_gives_its_file_line_and_cause(text, message):
    with pytest.raises(InputError) as raised:
        read(text)
    assert str(raised.value).startswith(message)


def test_a_scenario_as_people_type_it_is_the_clean_one():
    typed = (
        "\ufeffTopic: Cars \r\n\r\nPersonas:\r\n- Name: ' Ana '\r\n  Conviction: 80%\r\n  knows: A fact\r\n"
    )
    clean = "topic: Cars\npersonas: [{name: Ana, conviction: 80, knows: [A fact]}]\nmemory: false"
    assert read(typed + "memory: No\r\nrules:\r\n") == read(clean)


def test_names_need_no_brackets_and_personas_no_card():
    typed = "topic: Cars # a comment\npersonas: [Ana, Ben]\nreasoning: bdi, emp\noptions: [100,200]"
    assert read(typed) == read(GOOD + "reasoning: [bdi, emp]\noptions: ['100', '200']")


def test_a_change_reaches_a_name_with_dots():
    scenario = read(GOOD + "  - Name: Ben. Jr.", Change("personas.Ben. Jr..tone", "dry", "--set"))
    assert [persona.tone for persona in scenario.cast] == ["", "", "dry"]


def test_a_policy_file_imports_the_modules_beside_it(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("code").mkdir()
    Path("code/beside_a_policy.py").write_text("def policy(table): ...")
    Path("code/mine.py").write_text("from beside_a_policy import policy")
    changed = read(GOOD, Change("moderator", "code/mine.py:policy", "--moderator"))
    assert changed.moderator.name == "mine.py:policy"


def test_personas_come_from_a_sheet_beside_the_scenario(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "s.yaml").write_text("topic: Cars\npersonas: people.csv")
    (folder / "people.csv").write_text("Our panel\n\nName;Conviction;Knows\nNo;80%;one | two\n;;\nZoë;;\n")
    scenario = set_up(folder / "s.yaml", Change("personas.Zoë.goal", "win", "--set")).scenario
    assert scenario.cast == [
        Persona(name="No", conviction=80, knows=["one", "two"]),
        Persona(name="Zoë", goal="win"),
    ]

    (folder / "people.csv").write_text("name,conviction\nAna,80\nBen,lots\n")
    with pytest.raises(InputError, match=r"people\.csv:3: conviction"):
        set_up(folder / "s.yaml")


def test_a_sheets_empty_marks_and_other_columns_are_left_out(caplog):
    Path("panel.csv").write_text("id,name,age,secret,wage,id\n1,Nan,NA,N/A,3,x\n2,Ben,38,#NULL!,4,y\n")
    assert read("topic: Cars\npersonas: panel.csv").cast == [Persona(name="Nan"), Persona(name="Ben", age=38)]
    assert [note.rpartition(": ")[2] for note in caplog.messages] == ["id, wage."]

    Path("panel.csv").write_text("name,secrt\nAna,She owns the pool.\nBen,\n")
    with pytest.raises(InputError, match="Did you mean 'secret'"):
        set_up("s.yaml")


@pytest.mark.parametrize(
    ("cells", "meant"), [([0.8, 1], [80, 100]), ([1, 1], [100, 100]), ([80, 1], [80, 1])]
)
def test_a_workbooks_per_cents_are_read_as_shown(cells, meant):
    book = Workbook()
    for row in [("Name", "Conviction"), *zip(["Ana", "Ben"], cells, strict=True)]:
        book.active.append(row)
    book.save("people.xlsx")
    assert [persona.conviction for persona in read("topic: Cars\npersonas: people.xlsx").cast] == meant


def test_a_flag_beats_the_file_and_the_file_the_environment(monkeypatch):
    monkeypatch.setenv("FOLKMOOT_MODEL", "ollama:env")
    assert read(GOOD).model == "ollama:env"
    own = GOOD + "    model: ollama:own\nmodel: ollama:file"
    assert read(own).model == "ollama:file"
    flagged = read(own, Change("model", "ollama:flag", "--model"))
    assert (flagged.model, flagged.judge_model, flagged.cast[1].model) == (
        "ollama:flag",
        "ollama:flag",
        "ollama:own",
    )


def test_without_a_model_the_default_is_embedded():
    assert read(GOOD).model.startswith("local:")


def test_a_change_from_a_file_runs_no_code():
    Path("mine.py").write_text("open('ran', 'w').close()\ndef policy(table): ...")
    with pytest.raises(InputError, match="never runs code"):
        read(GOOD, Change("moderator", "mine.py:policy", "study.yaml:3", trusted=False))
    assert not Path("ran").exists()


def test_turns_alone_set_the_length_also_from_python():
    scenario = Scenario(topic="Cars", personas=[Persona(name="Ana"), Persona(name="Ben")], turns=20)
    assert set_up(scenario).scenario.turn_limit == 20
    assert set_up(scenario, Change("turns", 31, "turns=")).scenario.turn_limit == 31


@pytest.mark.parametrize("name", presets("scenarios"))
def test_every_preset_resolves(name):
    assert set_up(name).scenario.size >= 2


def test_the_tiny_model_speaks_briefly_unless_told_otherwise():
    tiny = GOOD + "model: local:tiny\n"
    lengths = [read(text).sampling.max_tokens for text in (tiny, tiny + "sampling: {max_tokens: 300}", GOOD)]
    assert lengths == [60, 300, 300]
