import pytest

from tests.end_to_end.terminal import Terminal


@pytest.fixture
def open_terminal(url, tmp_path):
    opened = []

    def start(*words, url=url, first=None, **options):
        opened.append(Terminal([*(["--url", url] if url else []), *words], tmp_path, **options))
        opened[-1].shows(first or ("1 Glider" if "--patterns" not in words else "Quit"))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


@pytest.fixture
def terminal(open_terminal):
    return open_terminal()
