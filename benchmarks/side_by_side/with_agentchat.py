"""AgentChat's side. All its chats share one client, and it prints how many turns they took."""

import asyncio
import json
import sys

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat, SelectorGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient

work = json.loads(sys.argv[1])
abilities = dict.fromkeys(("vision", "function_calling", "json_output", "structured_output"), False)


async def chat(client: OpenAIChatCompletionClient, select: bool) -> int:
    agents = [
        AssistantAgent(agent["name"], client, description=agent["role"], system_message=agent["card"])
        for agent in work["agents"]
    ]
    turns = len(agents) * work["rounds"]
    if select:
        team = SelectorGroupChat(agents, client, max_turns=turns)
    else:
        team = RoundRobinGroupChat(agents, max_turns=turns)
    return len((await team.run(task=work["topic"])).messages) - 1


async def main() -> None:
    client = OpenAIChatCompletionClient(model=work["model"], model_info=abilities | {"family": "unknown"})
    if work["study"]:
        turns = [await chat(client, select) for select in (False, False, True, True)]  # as in the 2×2
    else:
        turns = await asyncio.gather(*(chat(client, work["select"]) for _ in range(work["runs"])))
    print(sum(turns))


asyncio.run(main())
