def command() -> None:
    """List the presets, moderators, reasoning strategies and judges."""
    from folkmoot.config.plugins import JUDGES, MODERATORS, STRATEGIES
    from folkmoot.presets.catalogue import presets, summary

    sections = {
        "Scenarios (folkmoot run NAME)": {name: summary(path) for name, path in presets("scenarios").items()},
        "Studies (folkmoot study NAME)": {name: summary(path) for name, path in presets("studies").items()},
    }
    for title, registry in {"Moderators": MODERATORS, "Reasoning": STRATEGIES, "Judges": JUDGES}.items():
        sections[title] = {name: entry.summary for name, entry in registry.entries.items()}
    width = max(len(name) for entries in sections.values() for name in entries)
    blocks = [
        "\n".join([title, *(f"  {name:{width}}  {text}" for name, text in entries.items())])
        for title, entries in sections.items()
    ]
    print("\n\n".join(blocks))
