"""The colours of states, for rules that name none."""

TWO_STATES = ("#000000", "#ffffff")


def fading(states: int) -> tuple[str, ...]:
    """Yellow for state 1, and then ever darker reds for the states of a dying cell."""
    if states == 2:
        return TWO_STATES
    parts = [place / (states - 2) for place in range(states - 1)]
    colours = (f"#{255 - round(95 * part):02x}{round(230 * (1 - part)):02x}30" for part in parts)
    return (TWO_STATES[0], *colours)
