"""The recorder. Algorithms announce steps and values; with no recording open, nothing happens.

The step in progress lives in a context variable, so each thread and each asyncio task has its own,
and a recording opened inside another hides the outer one until it ends.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from time import perf_counter
from typing import Any, ParamSpec, TypeVar

from pqctool.errors import as_integer
from pqctool.limits import MAX_TRACE_STEPS
from pqctool.observe.steps import Counts, Kind, Share, Step, Table, Trace, add_counts, no_counts

P = ParamSpec("P")
R = TypeVar("R")


class Recording:
    """What all the steps of one trace share: its limits and its clock."""

    def __init__(self, depth: int | None) -> None:
        self.trace = Trace("trace")
        self.depth = depth
        self.kept_steps = 0
        self.open = True
        self.counts_only = False  # nobody will look at the values
        self._paused_at: float | None = None
        self._paused_for = 0.0

    def reaches(self, level: int) -> bool:
        return self.depth is None or level <= self.depth

    def admit(self, level: int) -> bool:
        """Whether a new step this far down is kept."""
        if not self.reaches(level):
            return False
        self.kept_steps += 1
        self.trace.truncated = self.kept_steps > MAX_TRACE_STEPS
        return not self.trace.truncated

    def now(self) -> float:
        return (self._paused_at or perf_counter()) - self._paused_for

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, so that the profile shows the algorithm's time and not the counting's."""
        if self._paused_at:
            yield
            return
        self._paused_at = start = perf_counter()
        try:
            yield
        finally:
            self._paused_at = None
            self._paused_for += perf_counter() - start

    def share(self, kind: Kind) -> Share:
        return self.trace.profile.setdefault(kind, Share())


class Frame:
    """A step in progress. `step` is None when it is counted but not kept."""

    def __init__(
        self,
        recording: Recording,
        parent: "Frame | None",
        step: Step | None,
        kind: Kind,
        level: int,
        path: tuple[str, ...] = (),
    ) -> None:
        self.recording, self.parent, self.step = recording, parent, step
        self.kind, self.level = kind, level
        self.path = path  # the names of the steps that lead here
        self.varies = False  # the data decided some of the work
        self.own = no_counts()  # what was done here, outside any child
        self.total = no_counts()  # the children's so far, and `own` too once the frame ends
        self._children_seconds = 0.0

    @property
    def keeps_children(self) -> bool:
        return self.step is not None and self.recording.reaches(self.level + 1)

    def __enter__(self) -> None:
        self._token = CURRENT.set(self)
        self._start = self.recording.now()

    def __exit__(self, *exception: object) -> None:
        CURRENT.reset(self._token)
        seconds = self.recording.now() - self._start
        share = self.recording.share(self.kind)
        share.seconds += max(0.0, seconds - self._children_seconds)
        add_counts(share.counts, self.own)
        add_counts(self.total, self.own)
        if self.parent:
            self.parent._children_seconds += seconds
            self.parent.varies |= self.varies
            add_counts(self.parent.total, self.total)


CURRENT: ContextVar[Frame | None] = ContextVar("pqctool_frame", default=None)
_NOTHING = nullcontext()


def current() -> Frame | None:
    frame = CURRENT.get()
    # A task that was started inside a recording may outlive it.
    return frame if frame and frame.recording.open else None


@contextmanager
def record(depth: int | None = 4) -> Iterator[Trace]:
    """Record what runs inside the block. `depth` bounds what is kept, never what is counted."""
    session = Recording(None if depth is None else as_integer("depth", depth, least=0))
    frame = Frame(session, None, session.trace, "other", level=0)
    session.trace.counts = frame.total
    try:
        with frame:
            yield session.trace
    finally:
        session.open = False


def step(
    name: str, source: str = "", *, kind: Kind | None = None, label: str = "", resumes: bool = False
) -> AbstractContextManager[None]:
    """Make a block one step. Without a `kind` it is of its parent's.

    If it `resumes` an earlier one, as a further block of SHAKE does, it is not another call.
    """
    parent = current()
    if parent is None:
        return _NOTHING
    session = parent.recording
    frame = Frame(
        session, parent, None, kind or parent.kind, parent.level + 1, (*parent.path, name)
    )
    if kind and not resumes:
        session.share(kind).names[name] += 1
    if parent.step and session.admit(frame.level):
        frame.step = Step(name, source, label, frame.kind, frame.total)
        parent.step.timeline.append(frame.step)
    return frame


def traced(
    name: str, source: str = "", kind: Kind | None = None
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Make every call of a function one step."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            with step(name, source, kind=kind):
                return function(*args, **kwargs)

        return call

    return decorate


def tuned(twin: Callable[..., Any]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """While nobody is recording, a faster twin does a function's work, unless it declines."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            result: R = NotImplemented if current() else twin(*args, **kwargs)
            return function(*args, **kwargs) if result is NotImplemented else result

        return call

    return decorate


def show(**values: Any) -> None:
    """Attach named values to the step in progress, if it is being kept."""
    frame = current()
    if frame and frame.step:
        frame.step.timeline += [(name, _snapshot(value)) for name, value in values.items()]


def count(counts: Counts) -> None:
    """Add work that no counting number can see, such as permutations inside hashlib."""
    if frame := current():
        add_counts(frame.own, counts)


def recording() -> bool:
    return current() is not None


def watching() -> bool:
    """Whether `show` would keep its values: ask before building something just to show it."""
    frame = current()
    return frame is not None and frame.step is not None


def watching_closely() -> bool:
    """Whether the trace reaches below the step in progress, so that its details are wanted."""
    frame = current()
    return frame is not None and frame.keeps_children


def _snapshot(value: Any) -> Any:
    """A copy that later work cannot change, with every kind of number turned into a plain one."""
    if isinstance(value, list | tuple):
        return [item if type(item) is int else _snapshot(item) for item in value]
    if isinstance(value, Table):
        return Table(tuple(value.columns), _snapshot(value.rows))
    return _snapshot(value.plain) if hasattr(value, "plain") else value
