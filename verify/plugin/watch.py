"""Says what a check is doing once it has been silent for long, or when it is interrupted."""

import inspect
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from verify.claims.judge import storable
from verify.claims.task import Task
from verify.report.text import inputs
from verify.verdicts import Case

QUIET_SECONDS = 15.0


class Watch:
    def __init__(self, task: Task, terminal: int) -> None:
        self.task = task
        self.terminal = terminal
        self.cases = 0

    def count(self, cases: int) -> None:
        self.cases = cases

    @contextmanager
    def running(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(done, threading.get_ident()), daemon=True)
        watcher.start()
        try:
            yield
        except KeyboardInterrupt as stop:
            self._say("interrupted", traceback.walk_tb(stop.__traceback__))
            raise
        finally:
            done.set()
            watcher.join()

    def _watch(self, done: threading.Event, thread: int) -> None:
        start = time.monotonic()
        while not done.wait(max(QUIET_SECONDS, (time.monotonic() - start) / 2)):
            stack = list(traceback.walk_stack(sys._current_frames()[thread]))
            self._say(f"still running after {time.monotonic() - start:.0f} s", reversed(stack))

    def _say(self, state: str, stack: Iterable[tuple[FrameType, int]]) -> None:
        text = f"{self.task.statement}, {self.task.check.name}: {state}"
        text += f", {self.cases:,} cases so far" * bool(self.cases)
        code = getattr(self.task.function and inspect.unwrap(self.task.function), "__code__", None)
        for frame, line in [entry for entry in stack if entry[0].f_code is code][:1]:
            text += f", at line {line} of {os.path.basename(frame.f_code.co_filename)}"
            # The inputs are a user's objects, and the check may be changing them.
            with suppress(Exception):
                names, _, _, values = inspect.getargvalues(frame)
                given = {name: getattr(values[name], "value", values[name]) for name in names}
                text += f", with {inputs(Case(storable(given)), brief=True)}" * bool(given)
        os.write(self.terminal, f"\n  {''.join(filter(str.isprintable, text))}\n".encode())
