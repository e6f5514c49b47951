"""How a daemon was asked to run."""

from dataclasses import dataclass, field
from pathlib import Path

from lifed.game.state import Defaults
from lifed.protocol.limits import DEFAULT_HOST, DEFAULT_PORT, IDLE_SECONDS


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    defaults: Defaults = field(default_factory=Defaults)
    fresh: bool = False
    idle_seconds: float = IDLE_SECONDS
    patterns: Path | None = None
    allowed_hosts: tuple[str, ...] = ()
    exit_when_empty: bool = False
