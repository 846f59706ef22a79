"""A persona's tools, which it may call in private before its turn."""

import re
from copy import deepcopy
from inspect import iscoroutinefunction
from typing import Any, Literal

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphBubbleUp
from langgraph.runtime import Runtime
from pydantic import create_model

from folkmoot.engine.together import together
from folkmoot.engine.turn_context import Draft, TurnContext, failed, spoken
from folkmoot.models.errors import ContextFull, NoAnswer
from folkmoot.models.mend import Reply
from folkmoot.models.providers.catalogue import is_embedded
from folkmoot.models.users_code import at_place, invoke
from folkmoot.records.journal import BROKEN, Call
from folkmoot.records.text import encodable
from folkmoot.records.turn import ToolCall

LONGEST_RESULT = 4000  # characters, so that a web page does not push the discussion out of the context
# A call that could not be read is private all the same, and no speech.
_GARBLED_CALL = re.compile(r"""</?(?:tool|function)|"name": ?"[\w.-]+",\s*"(?:arg|param)""")


async def use_tools(state: Draft, runtime: Runtime[TurnContext]) -> Draft:
    turn, calls = runtime.context, list[ToolCall]()
    model, most = turn.model, turn.me.max_tool_calls
    given = (model.engine.context.plugins[name] for name in turn.me.tools)
    tools = {each.name: each for each in map(_as_tool, given)}
    ask = _through_a_form if is_embedded(model.model) else _natively
    while len(calls) < most:
        try:
            answer = await ask(turn, {**state, "tool_calls": calls}, tools, f"tools/{len(calls) + 1}")
        except (NoAnswer, ContextFull) as error:
            return {"tool_calls": calls} | failed(state, "tools", error)
        made = [(call.name, call.arguments) for call in calls]
        if not (new := [call for call in answer.tool_calls if (call.name, call.arguments) not in made]):
            return (spoken(answer) if answer.text else Draft()) | {"tool_calls": calls}
        wanted = enumerate(new[: most - len(calls)], len(calls) + 1)
        calls = calls + await together(_made(call, tools, turn, number) for number, call in wanted)
    return {"tool_calls": calls}


async def _natively(turn: TurnContext, draft: Draft, tools: dict[str, BaseTool], step: str) -> Reply:
    """Where the turn is plain speech, a reply that calls no tool is that speech, which saves a call."""
    speaks = not (turn.strategies or turn.participant.scenario.actions)
    offered = [convert_to_openai_tool(each) for each in tools.values()]
    reply = await turn.model.say(turn.task("persona/tools", draft, speaks=speaks), step, offered)
    if reply.tool_calls or (speaks and not _GARBLED_CALL.search(reply.text)):
        return reply
    return Reply("")


async def _through_a_form(turn: TurnContext, draft: Draft, tools: dict[str, BaseTool], step: str) -> Reply:
    """A small model garbles the call that its template describes, and fills in a form under a grammar."""
    calls: Any = None
    for name, tool in reversed(tools.items()):
        arguments: Any = tool.tool_call_schema if isinstance(tool.tool_call_schema, type) else dict[str, Any]
        called: Any = Literal[name]
        calls = create_model("Call", name=called, arguments=arguments) | calls
    task = turn.task(
        "persona/tool_form", draft, tools={name: tool.description for name, tool in tools.items()}
    )
    answer: Any = await turn.model.ask(task, create_model("Lookup", need=str, call=calls), step)
    return Reply("", tool_calls=[ToolCall(**answer.call.model_dump(mode="json"))] if answer.call else [])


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

    async def make() -> Call:
        text, worked = await _run(call, tools)
        reply, ending = encodable(text), None if worked else BROKEN
        return Call(place=place, request=request, reply=reply, model="tool", finish_reason=ending)

    if not (done := journal.find(place, request)):
        journal.add(done := await at_place(place, make))
    result = done.reply[:LONGEST_RESULT] + " [cut]" * (len(done.reply) > LONGEST_RESULT)
    return call.model_copy(update={"result": result, "failed": done.finish_reason == BROKEN})


async def _run(call: ToolCall, tools: dict[str, BaseTool]) -> tuple[str, bool]:
    if call.name not in tools:
        return f"There is no such tool. There are: {', '.join(tools)}.", False
    asked = {"type": "tool_call", "id": "1", "name": call.name, "args": deepcopy(call.arguments)}
    try:
        result = await invoke(tools[call.name], asked)
    except GraphBubbleUp:  # it asks a person
        raise
    except Exception as error:  # noqa: BLE001 (the persona is told, and takes its turn all the same)
        return f"{type(error).__name__}: {error}", False
    return (result.text, result.status != "error") if isinstance(result, ToolMessage) else (str(result), True)
