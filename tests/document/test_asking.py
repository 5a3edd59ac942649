import inspect
import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.document.papers import paper, write
from verify.document import asking, examining
from verify.document.cache import Cache
from verify.document.checking import check
from verify.document.context.links import account_of
from verify.document.context.premises import Context
from verify.document.inquiry import Inquiry
from verify.document.judging import engines, judge
from verify.document.judging.questions import Answer, Question
from verify.document.workers import spread

QUESTIONS = [Question(f"(a + {k})^2", r"\ge", "0") for k in range(1, 7)]
forked = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers must see a patch")


def asked(jobs):
    return asking.ask(QUESTIONS, Cache(Path("cache"), Path("main.tex")), jobs, lambda answers, _: answers)


def square(k):
    if k % 5 == 1:
        os.kill(os.getpid(), signal.SIGTERM)
    return k * k // (k != 3)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_task_that_kills_its_worker_or_raises_costs_no_other(jobs):
    results = sorted(spread(square, range(8), jobs))
    assert results == [(k, None if k in (1, 3, 6) else k * k) for k in range(8)]
    assert not multiprocessing.active_children()


def test_no_worker_outlives_a_run_that_is_broken_off():
    results = spread(abs, range(100), 2)
    next(results)
    assert len(multiprocessing.active_children()) == 2
    results.close()
    assert not multiprocessing.active_children()


@forked
def test_a_link_whose_worker_died_is_undecided_and_is_asked_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(judge, "judge", lambda q: os._exit(1) if q == QUESTIONS[2] else Answer("proved"))
        statuses = [answer.status for answer in asked(jobs=2).values()]
    assert statuses == ["proved"] * 2 + ["undecided"] + ["proved"] * 3
    assert [bool(answer.proof) for answer in asked(jobs=2).values()] == [q == QUESTIONS[2] for q in QUESTIONS]


def test_a_want_of_memory_is_not_kept(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(judge.Posed, "read", exhausted)
        assert set(asked(jobs=1).values()) == {asking.LOST}
    assert {answer.status for answer in asked(jobs=1).values()} == {"proved"}


def test_a_question_has_the_same_room_however_deep_the_caller_is(monkeypatch):
    monkeypatch.setattr(judge, "judge", lambda _: sys.getrecursionlimit() - len(inspect.stack(0)))

    def room(depth):
        return room(depth - 1) if depth else asking.answer(QUESTIONS[0])

    assert room(0) == room(100)


def test_a_link_that_has_used_up_its_steps_is_undecided(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engines, "LINK_STEPS", 10)
        answer = asking.answer(QUESTIONS[0])
    assert (answer.status, answer.reason) == ("undecided", "the steps that one link may take ran out")
    assert asking.answer(QUESTIONS[0]).status == "proved"


@forked
@pytest.mark.parametrize("dies", [False, True])
def test_notation_that_is_examined_in_parts_gives_the_same_review(monkeypatch, dies):
    steps = [
        rf"We have \[ (a + {k})^2 \ge 0 \] and \[ \sum_{{i=1}}^n x_k \le {k} (n + 1. \]" for k in (2, 3, 4)
    ]
    whole = check(path := write("\n".join(steps)), jobs=1)
    monkeypatch.setattr(examining, "SMALLEST_PART", 2)
    if dies:
        monkeypatch.setattr(examining.Worker, "give", lambda worker, _: worker._process.kill())
        monkeypatch.setattr(asking, "FEW", 100)
    parted = check(path, jobs=3)
    assert [finding.line for finding in whole.findings] == [2, 3, 4]
    assert parted.as_json() == whole.as_json()
    assert [parted.formulas.index(finding.formula) for finding in parted.findings] == [1, 3, 5]


def test_of_links_that_rest_on_each_other_one_loses_its_premise():
    read = paper(r"We have \[ a \le b + 1. \] We have \[ a \le b + 2. \] We have \[ a \le b + 3. \]")
    account = account_of(read)
    context, facts = (
        Context(read, account, []),
        [f for some in account.facts.values() for f in some if f.links],
    )
    context.premises = lambda link: [facts[(1, 0, 1)[account.links.index(link)]]]

    def ask(questions):
        return {q: Answer("proved", used=[0]) if q.premises else Answer("undecided") for q in questions}

    checked = Inquiry(context, lambda _: [], ask).settle(account.links)
    assert [one.answer.status for one in checked] == ["proved", "undecided", "proved"]
