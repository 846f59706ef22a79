"""Reasoning strategies: what a persona thinks, privately, before a turn."""

from folkmoot.nodes.registry import Registry

STRATEGIES = Registry("reasoning strategy", "folkmoot.reasoning", {})
