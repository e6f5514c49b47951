"""Everything that the interface knows. No terminal and no network."""

import math
import time
from dataclasses import dataclass, field

from lifeclient.shell.reports import describe_event
from lifeclient.tui.model.activities import Activities
from lifeclient.tui.model.advice import with_advice
from lifeclient.tui.model.archive import Archived
from lifeclient.tui.model.camera import Camera
from lifeclient.tui.model.dialogs import Dialog, Question
from lifeclient.tui.model.drawing import Ghost, Stroke
from lifeclient.tui.model.found import Found
from lifeclient.tui.model.lobby import Lobby
from lifeclient.tui.model.match import Forecast, MatchModel
from lifeclient.tui.model.meter import RateMeter
from lifeclient.tui.model.spotlight import Spotlight
from lifeclient.tui.model.talk import Talk
from lifeclient.tui.rendering.styles import Appearance
from lifed.base.geometry import LIVE, Cell, Region, Shape
from lifed.base.limits import MAIN_GAME, TRANSIENT_PREFIX
from lifed.base.text import plain
from lifed.console.states import has_states
from lifed.protocol.commands import PasteMode
from lifed.protocol.messages import (
    Event,
    Explained,
    Frame,
    Hello,
    Identified,
    Inspected,
    LobbyListing,
    MatchStatus,
    Notice,
    People,
    Person,
    Seated,
    Status,
)

_UNDO_OFFER, _REDO_OFFER = ": U to undo", ": R to redo"
_HISTORY_OFFER = ": H to go back"
_SELECTION_REDO_OFFER = ": Ctrl-Y to redo"  # R would rotate it
# Events that need no words.
_SEEN_IN_A_MATCH = ("reveal", "move", "ready", "round", "over", "resign", "rematch", "settled")
# Commands that would act on the game that an archived match hides.
_NOT_FOR_THE_ARCHIVE = ("move", "ready", "stamps", "enlist", "resign", "abandon", "rematch", "stop")
_CELLS_LOST = "The round ended before your last cells reached the daemon"
_EDITED_MEANWHILE = "The game was edited while you were away: H lists the edits"
_MUTED, _UNMUTED = "A host has muted you: you can only watch", "You are no longer muted"


@dataclass
class Model:
    """The state of the interface. The event loop owns it: keys change it, and widgets read it."""

    appearance: Appearance
    hello: Hello
    camera: Camera = field(init=False)
    status: Status = field(init=False)
    connected: bool = True

    frame: Frame | None = None
    earlier_frame: Frame | None = None  # the generation before, if it was seen
    meter: RateMeter = field(default_factory=RateMeter)
    others: list[Person] = field(default_factory=list)
    talk: Talk = field(default_factory=Talk)
    spotlight: Spotlight = field(default_factory=Spotlight)
    reach: tuple[int | None, int | None] = (None, None)  # of the history, as last heard
    live: MatchModel = field(default_factory=MatchModel)  # this game's match
    archived: Archived | None = None
    lobby: Lobby = field(default_factory=Lobby)
    game_before_match: str | None = None  # where leaving a match goes back to
    review_before_match: Archived | None = None  # and what is shown there
    left_match: str | None = None  # a game in which this person left a seat
    plain_games: set[str] = field(default_factory=set)  # whose finished match is not shown
    was_asked_name: bool = False
    loads: int = 0  # after each, the view goes to the new pattern

    cursor: Cell | None = None
    explanation: Explained | None = None
    anchor: Cell | None = None  # the selection's other corner
    selection_scale: int = 1  # at which the cursor last moved; it selects whole squares
    carried: tuple[Region | None, int | None] = (None, None)  # a selection, and its last transform
    chosen_state: int = 1
    strokes: list[Stroke] = field(default_factory=list)
    ghost: Ghost | None = None
    clipboard: str | None = None
    paste_mode: PasteMode = "or"
    found: Found | None = None
    identified: Identified | None = None  # the latest answer
    foreseen: tuple[object, str] = (None, "")  # a landing of the piece, and what would come of it

    patterns: dict[str, Inspected | str] = field(default_factory=dict)  # or why it cannot be shown
    pattern_keys: list[str] = field(default_factory=list)
    typed_commands: list[str] = field(default_factory=list)
    dialog: Dialog | None = None
    activities: Activities = field(default_factory=Activities)
    message: str = ""
    is_error: bool = False
    idle_escape_at: float = -math.inf  # when Escape last found nothing to end

    def __post_init__(self) -> None:
        self.camera, self.status = Camera(self.appearance), self.hello.status
        self.camera.go_home(self.board, self.status.bounds)
        self.enter(self.hello)

    @property
    def match(self) -> MatchModel:
        """The one on the screen."""
        return self.archived.match if self.archived else self.live

    @property
    def archive_id(self) -> str | None:
        """The match's id, if this game does not hold all of its moves."""
        status = self.match.status
        return status.id if status and (self.archived or status.first_round > 1) else None

    @property
    def palette(self) -> tuple[str, ...]:
        return tuple(self.archived.record.palette) if self.archived else self.status.palette

    @property
    def is_in_transient_game(self) -> bool:
        return self.hello.game.startswith(TRANSIENT_PREFIX)

    @property
    def ways_back(self) -> list[str]:
        """The games to leave a match for, the best first."""
        return [game for game in (self.game_before_match, self.hello.own_game, MAIN_GAME) if game]

    @property
    def board(self) -> Region:
        if self.archived:
            return self.archived.board
        return Shape(self.status.rows or 0, self.status.cols or 0, "dead").extent

    @property
    def shown_match(self) -> MatchStatus | None:
        """The game's match, unless it is over and this person has left it for the plain board."""
        is_put_away = self.match.is_finished and self.hello.game in self.plain_games
        return None if is_put_away and not self.archived else self.match.status

    @property
    def is_rewatching(self) -> bool:
        """Whether a replay hides a match that is under way."""
        return bool(self.match.playback and self.match.status and not self.match.status.outcome)

    @property
    def is_awaited(self) -> bool:
        """Whether another person is playing against this one alone, who would lose by leaving."""
        status = self.live.status
        return bool(status and status.round and not status.level and "resign" in self.hello.may)

    @property
    def is_challenger(self) -> bool:
        """Whether this game holds this person's own challenge, unanswered."""
        status, own = self.live.status, self.hello.identity
        teams = status.teams if status and status.challenge else []
        return any(player.identity == own for team in teams for player in team.players)

    @property
    def may_accept(self) -> bool:
        status = self.match.status
        return bool(status and status.challenge and self.may("enlist") and not self.is_challenger)

    @property
    def challenge_elsewhere(self) -> tuple[str, str] | None:
        """The game and the maker of one to this person."""
        challenges = self.lobby.challenges.items()
        return next((each for each in challenges if each[0] != self.hello.game), None)

    @property
    def forecast(self) -> Forecast | None:
        return self.match.forecast if self.may("move") and not self.match.playback else None

    @property
    def territory(self) -> Region:
        return self.match.team.territory if self.match.team else self.board

    @property
    def stamp_cells(self) -> list[Cell]:
        """Where the ghost's cells would land in a match."""
        if not self.ghost:
            return []
        at = self.ghost.region_at(self.focus(), self.territory)
        return [(at.top + row, at.left + col) for row, col in self.ghost.cells]

    @property
    def stamp_misfit(self) -> str | None:
        kept = self.match.beside_stamp
        added = [cell for cell in self.stamp_cells if cell not in kept]
        return self.misfit(added, self.match.room - len(kept))

    def misfit(self, added: list[Cell], left: int) -> str | None:
        """Why a move with room for `left` more cells cannot take these.

        It is drawn at once and sent whole, so one bad cell would cost the good ones with it.
        """
        seat = self.match.seat
        if not all(map(self.territory.holds, added)):
            return "That is outside your territory, which is the dotted part"
        if not self.match.is_arena and any(map(self.state_at, added)):
            return "A live cell is in the way: cells go on empty squares"
        if seat and set(added) & set(seat.team_cells):
            return "A teammate has placed a cell there already"
        if len(added) > left > 0:
            return f"That takes {len(added)} cells, and you have {left} left"
        if len(added) > left:
            return "All your cells are placed: U takes back, and Enter plays them"
        return None

    @property
    def has_states(self) -> bool:
        return has_states(self.status.palette)

    @property
    def drawing_state(self) -> int:
        """The chosen state, unless the rule no longer has it."""
        return self.chosen_state if self.chosen_state < len(self.status.palette) else 1

    @property
    def selection(self) -> Region | None:
        if not (self.anchor and self.cursor):
            return None
        (top, bottom), (left, right) = map(sorted, zip(self.anchor, self.cursor, strict=True))
        scale = self.selection_scale
        squares = Region.between(top, left, bottom + 1, right + 1).scaled_down(scale)
        return squares.scaled_up(scale).overlap(self.board)

    @property
    def carrying(self) -> int | None:
        """A selection whose box was changed by hand takes up what is in it afresh."""
        region, entry = self.carried
        return entry if region == self.selection else None

    @property
    def shown_found(self) -> Found | None:
        """A census's places are true at one generation only."""
        generation = (self.frame or self.status).generation
        return self.found if self.found and self.found.generation == generation else None

    @property
    def has_company(self) -> bool:
        """This person's other windows do not count."""
        return any(each.identity != self.hello.identity for each in self.others)

    @property
    def shown_strokes(self) -> list[Stroke]:
        """One that the daemon is going to refuse is sent, for the reason, but never drawn."""
        return self.strokes if self.may("set") else []

    def may(self, command: str) -> bool:
        return command in self.hello.may and not (self.archived and command in _NOT_FOR_THE_ARCHIVE)

    def style_for(self, command: str | None) -> str:
        """Of a line or a key that sends the command."""
        return "class:faint" if command and not self.may(command) else ""

    def is_mine(self, event: Event) -> bool:
        return event.identity == self.hello.identity

    def say(self, message: str) -> None:
        self.message, self.is_error = plain(message), False

    def complain(self, error: Exception | str) -> None:
        self.message, self.is_error = plain(with_advice(error)), True

    def state_at(self, cell: Cell) -> int:
        """As the screen shows it."""
        for stroke in reversed(self.shown_strokes):
            if cell in stroke.cells:
                return stroke.state
        frame = self.frame
        if not frame or frame.scale != 1:
            return 0
        row, col = cell[0] - frame.top, cell[1] - frame.left
        if not (0 <= row < len(frame.grid) and 0 <= col < len(frame.grid[row])):
            return 0
        if frame.states:
            return bytes.fromhex(frame.states[row])[col]
        return int(frame.grid[row][col] == LIVE)

    def point_at(self, cell: Cell) -> Cell:
        if not self.anchor:  # every selection begins here, or in `select`
            self.carried = None, None
        self.cursor, self.selection_scale = self.board.nearest(cell), self.camera.viewport.scale
        self.camera.show_cell(self.cursor)
        return self.cursor

    def select(self, region: Region, carrying: int | None = None) -> None:
        self.anchor, self.cursor = (region.top, region.left), (region.bottom - 1, region.right - 1)
        self.selection_scale = 1
        self.carried = self.selection, carrying

    def move_selection(self, region: Region, carrying: int | None) -> None:
        """After its cells, unless it has ended meanwhile."""
        if self.selection:
            self.select(region, carrying)
            if not self.camera.viewport.region.overlap(region).area:
                self.camera.reveal(region)

    def focus(self) -> Cell:
        """The cursor if it is in sight, or else the middle of the screen."""
        shown = self.camera.viewport.region
        if self.cursor and shown.holds(self.cursor):
            return self.cursor
        return self.board.nearest((shown.top + shown.rows // 2, shown.left + shown.cols // 2))

    def enter(self, hello: Hello) -> None:
        """Begin with a game, or begin again after reconnecting."""
        if is_another := hello.game != self.hello.game:
            self._note_way_back(hello.game)
        self.hello = hello
        was_lost, heard = not (self.connected or is_another), self.reach
        self.reach = hello.status.history.undo, hello.status.history.redo
        if was_lost:
            was_edited = self.reach != heard and not hello.status.match
            self.say(_EDITED_MEANWHILE if was_edited else "")
            self.anchor = None if was_edited else self.anchor
        self.connected, self.frame, self.others, self.meter = True, None, [], RateMeter()
        self.foreseen = None, ""  # frames are numbered afresh
        self._withdraw_offer()
        if isinstance(self.camera.following, int):  # that id may now be a stranger's
            self.camera.following = None
            self.say("You are no longer following anyone: W lists who is here")
        if is_another:
            self.live, self.found = MatchModel(), None
        self.live.forget_own_moves()
        self.receive(hello.status)
        if is_another:
            self.strokes, self.ghost = [], None
            if not self.live.status or hello.game in (*self.plain_games, self.game_before_match):
                self.game_before_match = None
            self.go_home()

    def _note_way_back(self, following: str) -> None:
        status = self.live.status
        if status and self.live.seat and not (status.outcome or status.challenge):
            self.left_match = self.hello.game
        elif self.left_match == following:
            self.left_match = None
        if following.startswith(TRANSIENT_PREFIX) and not self.is_in_transient_game:
            self.game_before_match = self.hello.game

    def show_archived(self, archived: Archived | None) -> None:
        """With None, the game shows again."""
        if archived is not self.archived:
            self.archived, self.ghost, self.camera.following = archived, None, None
            self.go_home()
            self._start_in_territory()

    def learn_standing(self, hello: Hello) -> None:
        """Take in a host's change to who this person is, or to what they may do."""
        before, self.hello = self.hello, hello
        if "ready" in hello.may and "ready" not in before.may:  # a clock may be running
            self.show_archived(None)
        if hello.muted and not before.muted:
            self.say(_MUTED)
        elif before.muted and not hello.muted:
            self.say(_UNMUTED)
        elif hello.role is not before.role:
            self.say(f"You are now a {hello.role} here")
        elif hello.name != before.name:
            self.say(f"You are now called {hello.name}")

    def lose_daemon(self) -> None:
        self.connected, self.others = False, []
        self._withdraw_offer()

    def go_home(self) -> None:
        self.cursor = self.anchor = None
        self.camera.go_home(self.board, self.status.bounds)

    def receive(self, notice: Notice | Status | Seated) -> None:
        if isinstance(notice, Frame):
            self._receive_frame(notice)
        elif isinstance(notice, Event):
            self._receive_event(notice)
        elif isinstance(notice, People):
            self.others = [person for person in notice.people if person.id != self.hello.person]
            self.follow_leader()
        elif isinstance(notice, Status):
            self.status = notice
            if self.board != self.camera.board:
                self.go_home()
            self._receive_match(notice.match)
        elif isinstance(notice, Seated):
            self.live.learn_seat(notice)
            self._start_in_territory()
        elif isinstance(notice, LobbyListing):
            self.lobby.learn(notice)

    def _receive_match(self, status: MatchStatus | None) -> None:
        loses_cells = self.live.loses_cells_to(status)
        if not self.live.learn_status(status, time.monotonic()):
            return
        if not self.live.is_finished:
            self.plain_games.discard(self.hello.game)
        self.ghost = self.anchor = None
        if isinstance(self.dialog, Question) and self.dialog.is_for_round:
            self.dialog = None
        if loses_cells:
            self.complain(_CELLS_LOST)
        elif self.message != _CELLS_LOST:
            self.say("")
        self._start_in_territory()

    def _start_in_territory(self) -> None:
        own = self.territory
        if self.match.team and not (self.cursor and own.holds(self.cursor)):
            self.cursor = own.top + own.rows // 2, own.left + own.cols // 2

    def put_match_away(self) -> None:
        self.plain_games.add(self.hello.game)
        self.match.playback = None

    def follow_leader(self) -> None:
        if not isinstance(self.camera.following, int):
            return
        others = {each.id: each for each in self.others}
        if not (leader := others.pop(self.camera.following, None)):
            self.camera.following = None
            self.say("The person you were following has left")
            return
        # Only a view that follows nobody is taken: a ring of followers would zoom out for ever.
        while leader and leader.following is not None:
            leader = others.pop(leader.following, None)
        if leader and (leader.view or not self.camera.is_endless):
            self.camera.fit((leader.view or self.board).overlap(self.board))

    def _receive_frame(self, frame: Frame) -> None:
        last, self.frame = self.frame, frame
        if not last or (last.generation, last.population) != (frame.generation, frame.population):
            self.earlier_frame = last if last and last.generation + 1 == frame.generation else None
        self.strokes = [stroke for stroke in self.strokes if not stroke.has_landed]
        self.meter.add(frame, time.monotonic())

    def _receive_event(self, event: Event) -> None:
        if event.entry is not None:
            self._withdraw_offer()
            self.reach, self.found = (event.undo, event.redo), None
            self.loads += event.kind == "load"
        if event.restarts:
            self.anchor = None
        if event.kind == "say":
            self.talk.hear(event, time.monotonic())
        elif event.kind == "challenge" and event.game:
            self.lobby.challenges.setdefault(event.game, event.who)
        elif event.kind == "gone":
            self.say("")  # it would cover the countdown
        elif self.shown_match or event.kind in ("match", "rematch"):
            if event.kind not in _SEEN_IN_A_MATCH and not (self.is_error or self.is_mine(event)):
                self.say(f"{event.who or 'The game'} {event.summary}")
        elif not self.is_error and self._is_news(event):
            self.say(describe_event(event) + self._hint_after(event))

    def _is_news(self, event: Event) -> bool:
        if event.kind == "mute" and self.message in (_MUTED, _UNMUTED):
            return False
        if not self.is_mine(event):
            return True
        if event.kind == "transform" and self.selection:  # it would cover the selection's keys
            return False
        return event.entry is not None and event.kind != "set" and not self.dialog

    def _hint_after(self, event: Event) -> str:
        """What U does after another's edit is the daemon's choice, so nothing is promised."""
        if event.entry is None or event.kind in ("assign", "revert"):
            return ""
        if not self.is_mine(event):
            return _HISTORY_OFFER if event.restarts and self.may("restore") else ""
        if event.kind == "undo":
            return _SELECTION_REDO_OFFER if self.selection else _REDO_OFFER
        return _UNDO_OFFER if event.undo == event.entry else ""

    def _withdraw_offer(self) -> None:
        """U and R may now mean another edit than the one that the message names."""
        if self.message.endswith((_UNDO_OFFER, _REDO_OFFER, _SELECTION_REDO_OFFER, _HISTORY_OFFER)):
            self.say("")
