"""Answer many questions, from the cache or on all cores."""

import gc
import importlib
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from verify.document.cache import Cache
from verify.document.judging.questions import Answer, Question

Progress = Callable[[Iterator[Any], int], Iterable[Any]]  # wraps the answers to come, given their number
FEW = 4  # questions, for which starting processes does not pay
DEEPEST = 1000  # nested calls, for one question
LOST = Answer("undecided", "the process that checked it died, perhaps for want of memory")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ask(questions: Iterable[Question], cache: Cache, jobs: int, progress: Progress) -> dict[Question, Answer]:
    stored = {question: cache.get(question) for question in dict.fromkeys(questions)}
    if new := [question for question, found in stored.items() if found is None]:
        try:
            for question, found in progress(_answers(new, jobs), len(new)):
                if found and MemoryError.__name__ not in found.reason:  # the machine's fault may pass
                    stored[question] = cache.put(question, vars(found))
        finally:
            cache.save()
    return {question: Answer(**found) if found else LOST for question, found in stored.items()}


def answer(question: Question) -> Answer:
    """It depends neither on earlier questions nor on how deep the caller's stack is."""
    from verify.document.judging.engines import one_link
    from verify.document.judging.judge import judge

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(DEEPEST + sum(1 for _ in traceback.walk_stack(inspect.currentframe())))
    try:
        with one_link():
            return judge(question)
    finally:
        sys.setrecursionlimit(limit)
        gc.collect(1)  # models refer to themselves, and hold large arrays


def _answers(questions: list[Question], jobs: int) -> Iterator[tuple[Question, Answer | None]]:
    if jobs == 1 or len(questions) <= FEW:
        return ((question, answer(question)) for question in questions)
    from verify.document.workers import spread

    importlib.import_module("verify.document.judging.judge")  # once, where workers are forked
    return spread(answer, questions, jobs)
