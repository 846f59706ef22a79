"""Reasoning strategies: what a persona thinks, privately, before a turn."""
