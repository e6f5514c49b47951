"""What hosts have decided about people: invitations, mutes, dismissals, the assignment, marks."""

import asyncio
import hashlib
import hmac
import re
import secrets
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.base.limits import MAX_RECORDED_PEOPLE
from lifed.protocol.messages import Checked, Role
from lifed.server.people.names import board_name, look_of
from lifed.server.workers import WorkQueue
from lifed.store.people import Facts, PeopleStore, Record, Score

INVITATION = re.compile(r"inv-[0-9a-f]{32}")
_IDENTITY_DIGITS = 24


def identity_of(key: str) -> str:
    return hashlib.sha256(f"lifed identity {key}".encode()).hexdigest()[:_IDENTITY_DIGITS]


def _digest(token: str) -> bytes:
    """Tokens are looked up by this, so that the time a lookup takes tells nothing of one."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


class Roll:
    """The people's store, held in memory. A change is on disk before anyone can see it.

    The event loop owns it.
    """

    def __init__(self, store: PeopleStore, queue: WorkQueue) -> None:
        self._store = store
        self._queue = queue
        self._changing = asyncio.Lock()
        facts, records = store.read()
        self.facts = facts or Facts(secrets.token_hex(32))
        self.records: dict[str, Record] = {}  # by identity
        self._by_token: dict[bytes, str] = {}
        self._by_board: dict[str, str] = {}
        self._looks: set[str] = set()  # of invited names
        self._remember(records)

    @property
    def invited(self) -> list[Record]:
        """Those whose invitation works, in the order of their inviting."""
        return [each for each in self.records.values() if each.is_invited]

    @property
    def players(self) -> list[Record]:
        return [each for each in self.records.values() if each.is_player]

    def token_of(self, record: Record) -> str:
        message = f"{record.identity} {record.serial}".encode()
        return "inv-" + hmac.new(self.facts.secret.encode(), message, "sha256").hexdigest()[:32]

    def holder_of(self, token: str) -> Record | None:
        """The person whom a token lets in, if it is an invitation that still works."""
        record = self.records.get(self._by_token.get(_digest(token), ""))
        is_current = record and hmac.compare_digest(self.token_of(record), token)
        return record if is_current else None

    def owner_of(self, board: str) -> Record | None:
        """Whose own board a game is. It stays theirs if they are dismissed."""
        return self.records.get(self._by_board.get(board, ""))

    def reserves(self, name: str) -> bool:
        """Whether a name looks like one that was invited."""
        return look_of(name) in self._looks

    def score_of(self, record: Record) -> Score:
        """At the latest assignment."""
        latest = self.facts.assignment
        return record.score if record.score.assignment == latest else Score(latest)

    async def invite(
        self,
        names: Sequence[str],
        role: Role | None,
        is_taken: Callable[[str], bool],
        check_room: Callable[[int], None],
    ) -> list[Record]:
        """Someone who was invited before keeps their board, and their role unless one is given."""
        async with self._changing:
            known = {each.name.casefold(): each for each in self.records.values() if each.game}
            boards, records = set(self._by_board), []
            check_room(sum(name.casefold() not in known for name in names))
            for name in names:
                record = known.get(name.casefold())
                if record is None:
                    board = board_name(name, lambda game: not (game in boards or is_taken(game)))
                    boards.add(board)
                    record = Record(secrets.token_hex(_IDENTITY_DIGITS // 2), name, board)
                records.append(replace(record, role=role or record.role, dismissed=False))
            await self._write(self.facts, records)
            return records

    async def mute(self, identity: str, name: str, muted: bool) -> None:
        async with self._changing:
            record = self.records.get(identity) or Record(identity, name)
            await self._write(self.facts, [replace(record, muted=muted)])

    async def dismiss(self, identity: str, name: str) -> None:
        async with self._changing:
            record = self.records.get(identity) or Record(identity, name)
            dismissed = replace(record, dismissed=True, serial=record.serial + 1)
            await self._write(self.facts, [dismissed])

    async def change(self, changed: Callable[[Facts], Facts]) -> None:
        async with self._changing:
            await self._write(changed(self.facts), [])

    async def mark(self, identity: str, assignment: int, checked: Checked, is_own: bool) -> None:
        """Keep the best result. Only a person's own check counts as an attempt."""
        async with self._changing:
            record = self.records[identity]
            score = self.score_of(record)
            if assignment != score.assignment:
                return
            is_better = checked.solved and checked.cells < (score.cells or 0)
            if is_better or not score.solved:
                score = replace(score, solved=checked.solved, cells=checked.cells)
            score = replace(score, attempts=score.attempts + is_own)
            await self._write(self.facts, [replace(record, score=score)])

    async def _write(self, facts: Facts, records: list[Record]) -> None:
        changed = [each for each in records if self.records.get(each.identity) != each]
        if len(self.records.keys() | {each.identity for each in changed}) > MAX_RECORDED_PEOPLE:
            raise LifeError(
                "too_big",
                f"over the limit of {MAX_RECORDED_PEOPLE:,} people invited, muted or dismissed",
            )
        if changed or facts != self.facts:
            await self._queue.run(lambda: self._store.write(facts, changed))
            self.facts = facts
            self._remember(changed)

    def _remember(self, records: list[Record]) -> None:
        for record in records:
            self.records[record.identity] = record
            if record.game:
                self._by_board[record.game] = record.identity
                self._looks.add(look_of(record.name))
                if not record.dismissed:
                    self._by_token[_digest(self.token_of(record))] = record.identity
