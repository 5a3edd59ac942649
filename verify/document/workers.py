"""Worker processes. One that dies costs only the task that it had."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def are_forked() -> bool:
    """Whether a worker starts with all that this process knows."""
    return multiprocessing.get_start_method() == "fork"


class Worker(Generic[Task, Result]):
    """It has one task at a time."""

    def __init__(self, work: Callable[[Task], Result]) -> None:
        self.pipe, other = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(work, other, self.pipe), daemon=True)
        self._process.start()
        other.close()

    def give(self, task: Task) -> None:
        with suppress(OSError):  # a death shows in the result
            self.pipe.send(task)

    def result(self) -> Result | None:
        """None says that the process died, or that the work raised."""
        try:
            result: Result = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return result

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[tuple[Task, Result | None]]:
    """Each task with its result, as they finish."""
    idle: list[Worker[Task, Result]] = []
    busy: dict[Any, tuple[Worker[Task, Result], Task]] = {}

    def finished() -> tuple[Task, Result | None]:
        worker, task = busy.pop(wait(list(busy))[0])
        idle.append(worker)
        if (result := worker.result()) is None:
            idle.pop().close()
        return task, result

    try:
        for task in tasks:
            done = [finished()] if len(busy) == jobs else []
            worker = idle.pop() if idle else Worker(work)
            busy[worker.pipe] = worker, task
            worker.give(task)
            yield from done
        while busy:
            yield finished()
    finally:
        for worker in (*idle, *[worker for worker, _ in busy.values()]):
            worker.close()


def _serve(work: Callable[[Any], object], pipe: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parents_end.close()  # so that the pipe ends if the parent is killed
    gc.freeze()  # sweeping what it inherits would copy it
    with suppress(Exception):
        while True:
            pipe.send(work(pipe.recv()))
