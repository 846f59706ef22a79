import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.tools import tool
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from folkmoot import FolkmootError, deliberate, report
from folkmoot.models.scripted import Completion, Failure


@pytest.fixture
def looked_up():
    return []


@pytest.fixture
def play(server, town, looked_up):
    @tool
    def footfall(street: str) -> str:
        """Shoppers a day in a street."""
        looked_up.append((street, get_runtime().context))
        if street == "Nowhere":
            raise LookupError("no counter there")
        return f"{street} has 4,120 shoppers."

    def run(*streets, then=None, **changes):
        def reply(request):
            asks = request.tools and "looked this up" not in request.text
            calls = [("footfall", {"street": street}) for street in streets]
            return Completion(None, "tool_calls", tool_calls=calls) if asks else then and then(request)

        server.reply = reply
        return deliberate(town, **{"personas.0.tools": [footfall], "rounds": 1} | changes)

    return run


def test_a_persona_looks_something_up_in_private_and_then_speaks(server, play, looked_up):
    run = play("High Street")
    [call] = run.turns[0].tool_calls

    assert (call.name, call.arguments, looked_up) == (
        "footfall",
        {"street": "High Street"},
        [("High Street", None)],
    )
    assert [bool(request.tools) for request in server.requests] == [True, True, False, False]
    assert ["4,120" in request.text for request in server.requests] == [False, True, False, False]
    assert run.turns[0].kind == "speech" and run.usage.calls == 4
    assert (
        "4,120" in report(run).page.read_text() and "4,120" not in report(run, public=True).page.read_text()
    )


def test_resuming_repeats_no_tool_call(play, looked_up):
    with pytest.raises(FolkmootError):
        play("High Street", then=lambda request: Failure(401), out="run")
    assert play("High Street", out="run").turns[0].tool_calls[0].result.endswith("shoppers.")
    assert len(looked_up) == 1


def test_a_tool_that_raises_costs_the_turn_nothing(server, play):
    turn = play("Nowhere").turns[0]
    assert (turn.kind, turn.failures, turn.tool_calls[0].failed) == ("speech", {}, True)
    assert "failed: LookupError: no counter there" in server.requests[1].text


def test_calls_are_bounded_and_the_turn_is_still_taken(server, play, looked_up):
    turn = play(*"ABCDE", turns=1, **{"personas.0.max_tool_calls": 2}).turns[0]
    assert (len(looked_up), turn.kind, server.requests[-1].tools) == (2, "speech", [])


def test_what_was_found_reaches_the_reasoning(server, play):
    turn = play("High Street", turns=1, reasoning=["bdi"]).turns[0]
    assert turn.reasoning and turn.text and turn.tool_calls
    assert all("4,120" in request.text for request in server.requests[1:])


def test_a_plain_function_serves_and_a_tool_that_does_not_exist_is_a_failed_call(server, town):
    async def buses(hour: int):
        return {"hour": hour, "buses": 6}

    calls = Completion(
        None, tool_calls=[("buses", {"hour": "8"}), ("trams", {}), ("buses", {"hour": "late"})]
    )
    server.reply = lambda request: calls if request.tools else None
    turn = deliberate(town, turns=1, **{"personas.0.tools": buses}).turns[0]
    assert [call.failed for call in turn.tool_calls] == [False, True, True]
    assert turn.tool_calls[0].result == '{"hour": 8, "buses": 6}'


def test_a_model_that_cannot_call_tools_says_so(play):
    with pytest.raises(FolkmootError, match="cannot call tools"):
        play(model=FakeListChatModel(responses=["Yes."]))


@pytest.mark.parametrize(
    ("tag", "arguments", "calls"),
    [("tool_call", '"arguments": {"hour": 8}}', 1), ("tools", "'description': 'Buses", 0)],
)
def test_a_call_that_is_written_as_text_is_never_spoken(server, town, tag, arguments, calls):
    def buses(hour: int):
        return 6

    written = f'Let me see.\n<{tag}>\n{{"name": "buses", {arguments}\n</{tag}>'
    server.reply = lambda request: written if request.tools else "Six an hour."
    turn = deliberate(town, turns=1, **{"personas.0.tools": [buses]}).turns[0]
    assert (turn.text, len(turn.tool_calls)) == ("Six an hour.", calls)


@pytest.mark.real_model
def test_the_embedded_model_fills_in_a_valid_call(play):
    turn = play(
        model="local:tiny", turns=1, sampling={"max_tokens": 24}, **{"personas.0.max_tool_calls": 1}
    ).turns[0]
    assert turn.kind == "speech" and not turn.failures
    assert all(list(call.arguments) == ["street"] for call in turn.tool_calls)


def test_each_tool_that_asks_a_person_gets_its_own_answer(server, town):
    def pay(to: str):
        return interrupt(to)

    calls = Completion(None, tool_calls=[("pay", {"to": "one"}), ("pay", {"to": "two"})])
    server.reply = lambda request: calls if "looked this up" not in request.text else None
    answers = {"one": "yes", "two": "no"}
    run = deliberate(
        town, turns=1, ask=lambda asked: answers.pop(asked["text"]), **{"personas.0.tools": [pay]}
    )
    assert [call.result for call in run.turns[0].tool_calls] == ["yes", "no"]
