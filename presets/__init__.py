"""Bundled scenarios, studies and rubrics, in YAML."""
