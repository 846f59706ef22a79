"""Every word sent to a model, as Jinja templates that a scenario's `prompts` can replace."""
