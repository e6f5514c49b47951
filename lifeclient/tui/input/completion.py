"""What Tab offers at a prompt."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from lifeclient.shell import commands as shell_commands
from lifeclient.tui.model.dialogs import Completing, Prompt
from lifeclient.tui.model.model import Model

_TAKING_FILES = ("place", "inspect", "load", "save", "rule", *shell_commands.COMPOUND_COMMANDS)


class PromptCompleter(Completer):
    """Completes file names or shell commands, as the open prompt asks."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._files = PathCompleter(expanduser=True, file_filter=self._can_show)

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        dialog = self._model.dialog
        completing = dialog.completing if isinstance(dialog, Prompt) else Completing.NOTHING
        if completing is Completing.FILES:
            yield from self._files.get_completions(document, event)
        elif completing is Completing.COMMANDS:
            yield from self._in_command(document.text_before_cursor, event)

    def _can_show(self, text: str) -> bool:
        return self._model.appearance.shown(text) == text

    def _in_command(self, text: str, event: CompleteEvent) -> Iterator[Completion]:
        name, *rest = text.lstrip().split(" ")
        word = rest[-1] if rest else name
        if not rest:
            offers = [*shell_commands.KINDS, *shell_commands.COMPOUND_COMMANDS]
        elif name not in shell_commands.KINDS:
            offers = []
        elif word.startswith("-"):
            offers = shell_commands.parser_for(name).flags
        else:
            offers = self._model.pattern_keys if name in ("place", "inspect") else []
        for offer in offers:
            if offer.startswith(word) and self._can_show(offer):
                yield Completion(offer, -len(word), display_meta=shell_commands.HELP.get(offer))
        if rest and name in _TAKING_FILES:
            yield from self._files.get_completions(Document(word), event)
