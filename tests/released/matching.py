"""Comparing what lifed says now with what a release said."""


def holds(found, recorded):
    """Whether a JSON value has all that was recorded. An object may have gained fields."""
    if isinstance(recorded, dict):
        return isinstance(found, dict) and all(
            key in found and holds(found[key], value) for key, value in recorded.items()
        )
    if isinstance(recorded, list):
        return (
            isinstance(found, list)
            and len(found) == len(recorded)
            and all(map(holds, found, recorded))
        )
    return type(found) is type(recorded) and found == recorded
