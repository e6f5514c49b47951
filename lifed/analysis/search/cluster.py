"""Counting batches on a Dask cluster, whose scheduler runs a lost worker's batches again."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future

from lifed.analysis.search.batches import Batch
from lifed.analysis.search.tally import Search
from lifed.base.errors import LifeError
from lifed.base.text import quoted

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 2  # from one count of the workers to the next


class Cluster:
    """A connection to a scheduler. The thread that runs the search owns it."""

    def __init__(self, address: str, most_batches: int, warn: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise LifeError(
                "unsupported", "--dask needs the dask extra: pip install 'lifed[dask]'"
            ) from None
        for name in ("distributed", "distributed.client"):  # what they would log is raised too
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._label = f"the Dask scheduler at {quoted(address, 100)}"
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # each transport has errors of its own
            raise LifeError("not_found", f"cannot reach {self._label}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._most_batches, self._warn = most_batches, warn
        self._threads: int | None = None
        self._recount_at = 0.0

    def room(self) -> int:
        if time.monotonic() >= self._recount_at:
            self._count_threads()
        return min(2 * (self._threads or 1), self._most_batches)

    def submit(self, search: Search, numbers: range) -> Future[Batch]:
        # A nested function travels as code, and with plain arguments the scheduler needs no lifed.
        def count_soups(fields: list[str], start: int, stop: int) -> object:
            from lifed.analysis.search.batches import count_batch
            from lifed.analysis.search.tally import Search

            return count_batch(Search(*fields), range(start, stop))

        try:
            future: Future[Batch] = self._executor.submit(
                count_soups, list(search), numbers.start, numbers.stop
            )
        except Exception as error:
            raise self._lost() from error
        return future

    def result(self, future: Future[Batch]) -> Batch:
        try:
            return future.result()
        except ImportError as error:
            cause = f"a Dask worker cannot import lifed ({error}): install this version on each"
            raise LifeError("unsupported", cause) from None
        except CancelledError:
            raise self._lost() from None
        except Exception as error:  # whatever a worker raised, or that too many workers died
            raise LifeError("internal", f"a batch failed on the cluster: {error!r}") from None

    def close(self) -> None:
        self._client.close()

    def _count_threads(self) -> None:
        try:
            threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost() from error
        if threads == 0 and self._threads != 0:
            self._warn(f"{self._label} has no workers; waiting for one")
        self._threads, self._recount_at = threads, time.monotonic() + _RECOUNT_SECONDS

    def _lost(self) -> LifeError:
        return LifeError("not_found", f"lost the connection to {self._label}")
