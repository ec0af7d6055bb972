"""Where per-file work runs: local processes, or a Dask cluster that shares the store."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any

from rnsr_query.errors import RnsrError
from rnsr_query.settings import Settings

CONNECT_SECONDS = 30
_WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",  # less would restart a worker for loading the OCR models
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # large buffers cost far fewer page faults
}


class LocalPool:
    broken: type[BaseException] = BrokenExecutor

    def __init__(self, size: int) -> None:
        from loky import ProcessPoolExecutor

        self.size = size
        self._pool = ProcessPoolExecutor(
            size, env=_WORKER_ENVIRONMENT, initializer=_start_worker, initargs=(os.getpid(),)
        )

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._pool.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Libraries print warnings, some from C, and bits of the file. A failure is returned."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
    _follow(parent)


def _follow(parent: int) -> None:
    """A worker must not outlive an ingest that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


class DaskPool:
    """Dask moves a lost worker's files to another, and gives up on one that kills several."""

    def __init__(self, settings: Settings, store: Path) -> None:
        try:
            import distributed
        except ImportError:
            raise RnsrError("dask_scheduler needs the dask extra: pip install '.[dask]'") from None
        self.broken: type[BaseException] = distributed.KilledWorker
        connect: Any = distributed.Client
        try:
            self._client = connect(
                settings.dask_scheduler, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise RnsrError(f"cannot reach the Dask scheduler {settings.dask_scheduler}") from error
        with tempfile.NamedTemporaryFile(dir=store) as token:
            sees = self._client.run(os.path.exists, token.name)
        if blind := [worker for worker in sees if not sees[worker]] or not sees:
            self._client.close()
            raise RnsrError(
                f"the Dask workers {blind} do not share {store}"
                if sees
                else "the Dask cluster has no workers"
            )
        self.size, self._pool = len(sees), self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._pool.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._client.close()
