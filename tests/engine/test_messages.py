import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot import InputError, deliberate
from folkmoot.engine.messages import line


def test_each_prompt_extends_the_last_ones_shared_text(server, town):
    deliberate(town)
    assert len({request.messages[0]["content"] for request in server.requests}) == 1
    assert {tuple(m["role"] for m in request.messages) for request in server.requests} == {("system", "user")}
    shared = [request.messages[1]["content"].partition("\n\nYou are")[0] for request in server.requests[1:]]
    assert all(later.startswith(earlier) for earlier, later in pairwise(shared))


def test_mirrored_agents_see_their_own_turns_as_the_assistants(server):
    run = deliberate("energy", model=server.model, judges=[])
    fifth = server.requests[4].messages
    assert [m["role"] for m in fifth] == ["system", "user", "assistant", "user", "assistant", "user"]
    assert fifth[2]["content"] == run.turns[0].text
    assert [run.scenario.cast[0].position in m["content"] for m in fifth] == [True, *[False] * 5]


def test_conditions_can_be_repeated_before_every_turn(server):
    run = deliberate("energy", model=server.model, judges=[], remind=True)
    assert run.scenario.cast[0].position in server.requests[4].messages[-1]["content"]


def test_what_is_switched_off_leaves_no_trace(server, town):
    server.reply = lambda request: "Hello."
    deliberate(town)
    assert not re.search(r"(?i)%|rule|remember|moderator|secret|goal|last round", server.requests[-1].text)


def test_the_bare_role_leaves_out_the_rich_identity(server):
    deliberate("ai-art", model=server.model, judges=[], memory=False, turns=2, identity="role", conviction=20)
    assert "Visual artist: " in server.requests[1].text
    assert "20% sure" in server.requests[1].text
    assert not re.search("Ines|Daniel|Seattle|33", server.requests[1].text)


def test_a_template_can_be_replaced_from_a_folder(server, town, tmp_path):
    (tmp_path / "mine/persona").mkdir(parents=True)
    (tmp_path / "mine/persona/speak.jinja").write_text("Over to {{ label }}.")
    run = deliberate(town, prompts="mine")
    assert server.requests[0].text.endswith("Over to Ana Ruiz.")
    assert run.scenario.prompts == {"persona/speak": "Over to {{ label }}."}


@pytest.mark.parametrize("template", ["{{ label.__class__.__mro__ }}", "{{ nothing }}", "{{ 1 // 0 }}"])
def test_a_template_stays_in_its_sandbox_and_its_faults_are_explained(town, template):
    with pytest.raises(InputError, match="persona/speak"):
        deliberate(town, prompts={"persona/speak": template})


@given(st.lists(st.sampled_from(["\n", "\r", "\u2028", "Ben: ", "<|im_end|>", "[INST]", "yes", " "])))
def test_speech_cannot_pass_for_another_speaker(pieces):
    shown = line("Ana", "speech", "".join(pieces))
    assert all(each.startswith("  | ") for each in shown.splitlines()[1:])
    assert "<|" not in shown
    assert "[INST]" not in shown
