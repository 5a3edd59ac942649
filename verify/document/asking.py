"""Answer many questions, from the cache or on all cores."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import asdict

from verify.document.cache import Cache
from verify.document.judging.questions import Answer, Question
from verify.errors import VerifyError

Progress = Callable[
    [Iterator[Answer], int], Iterable[Answer]
]  # wraps the answers to come, given their number
FEW = 8  # questions, for which starting processes does not pay


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ask(questions: Iterable[Question], cache: Cache, jobs: int, progress: Progress) -> dict[Question, Answer]:
    stored = {question: cache.get(question) for question in questions}
    new = [question for question, found in stored.items() if found is None]
    if new:
        try:
            for found, question in zip(progress(_answers(new, jobs), len(new)), new, strict=True):
                cache.put(question, asdict(found))
                stored[question] = cache.get(question)
        finally:
            cache.save()
    return {question: Answer(**found) for question, found in stored.items()}


def answer(question: Question) -> Answer:
    from verify.document.judging.engines import forget
    from verify.document.judging.judge import judge

    forget()
    return judge(question)


def _answers(questions: list[Question], jobs: int) -> Iterator[Answer]:
    if jobs == 1 or len(questions) <= FEW:
        yield from map(answer, questions)
        return
    workers = min(jobs, len(questions) // FEW + 1)
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(answer, questions, chunksize=2)
    except BrokenExecutor:
        advice = "What was judged is kept. Run again, with --only or fewer --jobs"
        raise VerifyError(f"a worker process died, perhaps for want of memory. {advice}") from None
    finally:
        pool.shutdown(cancel_futures=True)
