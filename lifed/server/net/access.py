"""Tokens, and what each role may do."""

import hmac
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifed.base.errors import LifeError
from lifed.console.files import read_file, write_file
from lifed.game.game import check_unlocked
from lifed.protocol import commands
from lifed.protocol.messages import Role

_FILE_NAME = "tokens"


class Tokens:
    """The secret that gives each role. It never changes while the daemon runs."""

    def __init__(self, by_role: Mapping[Role, str]) -> None:
        if len(set(by_role.values())) < len(by_role):
            raise LifeError("conflict", "each role needs a token of its own")
        self.by_role = by_role

    @classmethod
    def kept_in(cls, folder: Path, given: Mapping[Role, str]) -> "Tokens":
        """Those not given are made once, and kept where only this user can read them."""
        path = folder / _FILE_NAME
        lines = read_file(path).decode(errors="replace").splitlines() if path.exists() else []
        kept = {words[0]: words[1] for words in map(str.split, lines) if len(words) == 2}
        if missing := [role for role in Role if role not in given and role not in kept]:
            kept |= {role: secrets.token_hex(16) for role in missing}
            text = "".join(f"{role} {token}\n" for role, token in kept.items())
            write_file(path, text.encode(), mode=0o600)
        return cls({role: given.get(role) or kept[role] for role in Role})

    def role_of(self, token: str) -> Role | None:
        """Takes as long whichever token it is, and however much of one is right."""
        offered = token.encode(errors="replace")
        matches = [
            role for role, own in self.by_role.items() if hmac.compare_digest(offered, own.encode())
        ]
        return matches[0] if matches else None


def check_allowed(command: commands.Command[Any], role: Role, locked: bool) -> None:
    """Check the role that a command declares. The game checks the lock again, in its turn."""
    if not role.covers(command.needs):
        name = commands.name_of(type(command))
        raise LifeError("forbidden", f"{name} needs a {command.needs}, and you are a {role}")
    if command.needs is not Role.VIEWER and not command.despite_lock:
        check_unlocked(locked, role)
