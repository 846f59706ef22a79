"""Deliberations between LLM personas, as LangGraph state graphs."""
