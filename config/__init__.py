"""From YAML, flags and Python objects to a checked scenario."""
