"""A board's task, in words."""

from lifed.base.text import counted
from lifed.protocol.messages import TaskStatus


def limits_of(task: TaskStatus) -> str:
    """What may be added, and where. Empty if anything may."""
    if task.budget is None and not task.area and task.library:
        return ""
    parts = ["Add cells" if task.budget is None else f"Add at most {counted(task.budget, 'cell')}"]
    if area := task.area:
        parts.append(
            f"in rows {area.top}-{area.bottom - 1} and columns {area.left}-{area.right - 1}"
        )
    if not task.library:
        parts.append("without the library")
    return f"{' '.join(parts)}."
