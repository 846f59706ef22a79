"""A persona's tools, which it may call in private before its turn."""

from copy import deepcopy
from inspect import iscoroutinefunction
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphBubbleUp
from langgraph.runtime import Runtime

from folkmoot.engine.together import together
from folkmoot.engine.turn_context import Draft, TurnContext, failed, spoken
from folkmoot.models.agents import without_our_context
from folkmoot.models.errors import ContextFull, NoAnswer
from folkmoot.records.journal import BROKEN, Call
from folkmoot.records.turn import ToolCall

LONGEST_RESULT = 4000  # characters, so that a web page does not push the discussion out of the context


async def use_tools(state: Draft, runtime: Runtime[TurnContext]) -> Draft:
    """Where the turn is plain speech, the reply that calls no tool is that speech, which saves a call."""
    turn, calls = runtime.context, list[ToolCall]()
    model, most = turn.model, turn.me.max_tool_calls
    given = (model.engine.context.plugins[name] for name in turn.me.tools)
    tools = {each.name: each for each in map(_as_tool, given)}
    offered = [convert_to_openai_tool(each) for each in tools.values()]
    speaks = not (turn.strategies or model.scenario.actions)
    while len(calls) < most:
        task = turn.task("persona/tools", {**state, "tool_calls": calls}, speaks=speaks)
        try:
            reply = await model.say(task, f"tools/{len(calls) + 1}", offered)
        except (NoAnswer, ContextFull) as error:
            return {"tool_calls": calls} | failed(state, "tools", error)
        if not reply.tool_calls:
            return (spoken(reply) if speaks else Draft()) | {"tool_calls": calls}
        made = [(call.name, call.arguments) for call in calls]
        if not (new := [call for call in reply.tool_calls if (call.name, call.arguments) not in made]):
            break
        wanted = enumerate(new[: most - len(calls)], len(calls) + 1)
        calls = calls + await together(_made(call, tools, turn, number) for number, call in wanted)
    return {"tool_calls": calls}


def _as_tool(given: Any) -> BaseTool:
    """A plain function will do."""
    if isinstance(given, BaseTool):
        return given
    return StructuredTool.from_function(
        **{"coroutine" if iscoroutinefunction(given) else "func": given},
        description=given.__doc__ or given.__name__,
    )


async def _made(call: ToolCall, tools: dict[str, BaseTool], turn: TurnContext, number: int) -> ToolCall:
    journal, place = turn.participant.engine.journal, f"{turn.participant.place}/tool/{number}"
    request = {"tool": call.name, "arguments": call.arguments}
    if not (done := journal.find(place, request)):
        text, worked = await _run(call, tools)
        text = text.encode(errors="ignore").decode()
        done = Call(
            place=place, request=request, reply=text, model="tool", finish_reason=None if worked else BROKEN
        )
        journal.add(done)
    result = done.reply[:LONGEST_RESULT] + " [cut]" * (len(done.reply) > LONGEST_RESULT)
    return call.model_copy(update={"result": result, "failed": done.finish_reason == BROKEN})


async def _run(call: ToolCall, tools: dict[str, BaseTool]) -> tuple[str, bool]:
    if call.name not in tools:
        return f"There is no such tool. There are: {', '.join(tools)}.", False
    asked = {"type": "tool_call", "id": "1", "name": call.name, "args": deepcopy(call.arguments)}
    try:
        result = await tools[call.name].ainvoke(asked, without_our_context())
    except GraphBubbleUp:  # it asks a person
        raise
    except Exception as error:  # noqa: BLE001 (the persona is told, and takes its turn all the same)
        return f"{type(error).__name__}: {error}", False
    return (result.text, result.status != "error") if isinstance(result, ToolMessage) else (str(result), True)
