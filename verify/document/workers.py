"""Worker processes. One that dies costs only the task that it had."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[tuple[Task, Result | None]]:
    """Each task with its result, as they finish. None says that its process died, or that it raised."""
    workers: dict[Any, _Worker[Task]] = {}

    def finished() -> Iterator[tuple[Task, Result | None]]:
        for pipe in wait([pipe for pipe, worker in workers.items() if worker.tasks]):
            task, result = workers[pipe].tasks.pop(), None
            try:
                result = workers[pipe].pipe.recv()
            except (EOFError, OSError):
                workers.pop(pipe).stop()
            yield task, result

    try:
        for task in tasks:
            if sum(len(worker.tasks) for worker in workers.values()) == jobs:
                yield from finished()
            if not (idle := next((worker for worker in workers.values() if not worker.tasks), None)):
                idle = _Worker(work)
                workers[idle.pipe] = idle
            idle.give(task)
        while any(worker.tasks for worker in workers.values()):
            yield from finished()
    finally:
        for worker in workers.values():
            worker.stop()


class _Worker(Generic[Task]):
    def __init__(self, work: Callable[[Task], object]) -> None:
        self.pipe, other = multiprocessing.Pipe()
        self.tasks: list[Task] = []  # one at most
        self._process = multiprocessing.Process(target=_serve, args=(work, other, self.pipe), daemon=True)
        self._process.start()
        other.close()

    def give(self, task: Task) -> None:
        self.tasks.append(task)
        with suppress(OSError):  # a death shows when the result is awaited
            self.pipe.send(task)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(work: Callable[[Any], object], pipe: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parents_end.close()  # so that the pipe ends if the parent is killed
    with suppress(Exception):
        while True:
            pipe.send(work(pipe.recv()))
