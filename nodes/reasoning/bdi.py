"""BDI: beliefs and desires, and the intentions that follow from them."""

from pydantic import BaseModel

from folkmoot.nodes.reasoning.mind import Line, Mind


class Plan(BaseModel):
    beliefs: Line
    desires: Line
    intentions: Line


async def bdi(mind: Mind) -> Plan:
    return await mind.ask(mind.render("reasoning/bdi", previous=mind.previous), Plan)
