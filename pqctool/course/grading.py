"""Grading a function against its solution: the smallest input that it fails on, and where."""

import inspect
import linecache
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from random import Random
from time import monotonic
from typing import Any

from pqctool.course.attempt import SECONDS, Attempt, Stopped, attempt
from pqctool.course.exercises import LEVELS, Exercise, exercise
from pqctool.course.rules import Broken, Referee, Rule
from pqctool.diagnose import explain
from pqctool.errors import InputError, quote
from pqctool.observe.display import Reporting

_CASES = 150  # at each level of size
_EVERY_VALUE = 300  # below this, shrinking tries them all
Function = Callable[..., Any]
Case = tuple[Any, ...]


@dataclass(frozen=True, repr=False)
class Grade(Reporting):
    passed: bool
    verdict: str
    details: dict[str, str]
    arguments: Case | None = None  # the smallest that fail
    step: str | None = None  # the first of the solution's values that the function did not make

    def __bool__(self) -> bool:
        return self.passed

    def report(self) -> tuple[bool, str, list[tuple[str, str]]]:
        return self.passed, self.verdict, list(self.details.items())


def grade(name: str, function: Function) -> Grade:
    """Try a function as the answer to an exercise."""
    task = exercise(name)
    _check_signature(task, function)
    rng = Random(task.name)
    cases = [task.draw(rng, level) for level in range(LEVELS) for _ in range(_CASES)]
    for case in cases:
        tried = attempt(function, case)
        if isinstance(tried.error, Stopped):  # each smaller input might take as long
            return _explain(task, function, case, tried)
        if not _is_right(task, case, tried):
            case = _smallest(task, function, case)
            return _explain(task, function, case, attempt(function, case))
    if task.rule != Rule():
        for case in cases[:: _CASES // 5]:
            if fault := _rule_broken(task, function, case):
                return Grade(False, f"Every answer is right, but {fault}.", {"task": task.task})
    return Grade(True, f"Passed: {task.function} is right on all {len(cases)} inputs.", {})


def _check_signature(task: Exercise, function: Function) -> None:
    try:
        inspect.signature(function).bind(*task.parameters)
    except (TypeError, ValueError):
        wanted = f"{task.function}({', '.join(task.parameters)})"
        given = getattr(function, "__name__", function)
        raise InputError(f"this needs a function like {wanted}, unlike {quote(given)}") from None


def _is_right(task: Exercise, case: Case, tried: Attempt) -> bool:
    return not tried.error and _same(tried.result, task.solution(*case))


def _same(value: Any, right: Any) -> bool:
    if isinstance(right, list):
        if isinstance(value, str | dict) or not hasattr(value, "__len__"):
            return False
        return len(value) == len(right) and all(map(_same, value, right))
    if isinstance(right, float):
        with suppress(OverflowError):
            return isinstance(value, Real) and math.isclose(value, right)
        return False
    return (isinstance(value, Real) or hasattr(value, "__index__")) and bool(value == right)


def _smallest(task: Exercise, function: Function, case: Case) -> Case:
    """Move one number at a time towards zero, for as long as the function still fails."""
    deadline, candidates = monotonic() + SECONDS, _smaller_cases(task, case)
    while monotonic() < deadline and (smaller := next(candidates, None)):
        if not _is_right(task, smaller, attempt(function, smaller)):
            case, candidates = smaller, _smaller_cases(task, smaller)
    return case


def _smaller_cases(task: Exercise, case: Case) -> Iterator[Case]:
    for i in map(task.parameters.index, task.data.split()):
        value = case[i]
        if isinstance(value, list):
            places = ((j, y) for j, x in enumerate(value) for y in _nearer_zero(x))
            options: Iterator[Any] = ([*value[:j], y, *value[j + 1 :]] for j, y in places)
        else:
            options = _nearer_zero(value)
        yield from ((*case[:i], option, *case[i + 1 :]) for option in options)


def _nearer_zero(x: int) -> Iterator[int]:
    size, sign = abs(x), -1 if x < 0 else 1
    halvings = (size - (size >> shift) for shift in range(1, min(8, size.bit_length())))
    return (sign * y for y in (*range(min(size, _EVERY_VALUE)), *halvings))


def _explain(task: Exercise, function: Function, case: Case, tried: Attempt) -> Grade:
    call = ", ".join(f"{name}={value}" for name, value in zip(task.parameters, case))
    details = {"input": f"{task.function}({call})", "expected": str(task.solution(*case))}
    if tried.result is ... or (tried.error and any(x is ... for x in tried.variables.values())):
        return Grade(False, "Not finished: there is still a `...` to replace.", {}, case)
    if tried.error:
        details |= _place(function, tried)
        return Grade(False, f"Your function {tried.failure}.", details, case)
    if tried.result is None:
        return Grade(False, "Your function gave None: is `return` missing?", details, case)
    step, where = _first_wrong_step(task, function, case)
    details |= {"yours": _brief(tried.result), "step": where} | _diagnosis(task, function)
    return Grade(False, "Not yet. This is the smallest input that fails.", details, case, step)


def _diagnosis(task: Exercise, function: Function) -> dict[str, str]:
    """What the function computes instead, if it is an operation that `diagnose` knows."""
    if not task.posed:
        return {}
    rng = Random(0)
    cases = [task.draw(rng, LEVELS - 1) for _ in range(8)]
    operands = len(task.data.split())
    cases = [(*case[:operands], *cases[0][operands:]) for case in cases]
    operation, ring, options = task.posed(*cases[0])
    results = [attempt(function, case).result for case in cases]
    inputs = [[x for case in cases for x in case[i]] for i in range(operands)]
    with suppress(InputError, TypeError):  # the results may be anything at all
        found = explain(operation, ring, inputs, [x for xs in results for x in xs], **options)
        if found.kinds not in ([], ["unknown"], ["ambiguous"]):
            return {"cause": " ".join(cause.detail for cause in found.causes)}
    return {}


def _place(function: Function, tried: Attempt) -> dict[str, str]:
    if not tried.line:
        return {}
    text = linecache.getline(function.__code__.co_filename, tried.line).strip()
    return {"at": f"line {tried.line}: {text}".removesuffix(": ")}


def _first_wrong_step(task: Exercise, function: Function, case: Case) -> tuple[str | None, str]:
    """A variable with a step's name is held to that step. One of another name may make it too,
    but small values agree by chance, so it must do so on some larger inputs as well."""
    rng = Random(0)
    cases = [case, *(task.draw(rng, 1) for _ in range(3))]
    ours, theirs = ([attempt(f, c).variables for c in cases] for f in (task.solution, function))
    for name, about in task.steps.items():
        should = f"{name} ({about}) should be {ours[0][name]}"
        if name in theirs[0]:
            if not _same(theirs[0][name], ours[0][name]):
                return name, f"{should}, but yours is {_brief(theirs[0][name])}."
        elif not any(
            all(_same(made.get(other), right[name]) for made, right in zip(theirs, ours))
            for other in theirs[0]
        ):
            return name, f"{should}; none of your variables computes that."
    return None, f"all is right up to {list(task.steps)[-1]}, so look at what you return."


def _rule_broken(task: Exercise, function: Function, case: Case) -> str | None:
    referee, data = Referee(task.rule), task.data.split()
    watched = [referee.watch(x) if name in data else x for name, x in zip(task.parameters, case)]
    tried = attempt(function, watched)
    if not tried.error:
        return None
    unusual = "it uses more than Python's operators on its data, so the rule cannot be checked"
    fault = str(tried.error) if isinstance(tried.error, Broken) else unusual
    return fault + "".join(f" ({place})" for place in _place(function, tried).values())


def _brief(value: Any) -> str:
    return quote(value, longest=200)
