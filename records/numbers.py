"""Numbers as readers see them, the same in the terminal, in tables and in reports."""

NOTHING = "–"


def number(value: float | None, signed: bool = False) -> str:
    """Two decimals, or two significant figures for what is smaller than those would show."""
    if value is None:
        return NOTHING
    value = round(value, 12) + 0.0  # neither rounding error nor a negative zero
    return format(value, f"{'+' if signed and value else ''}{'.2g' if 0 < abs(value) < 0.01 else ',.2f'}")
