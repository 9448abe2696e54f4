"""Choosing among explanations, and knowing when the data cannot."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from math import ceil, gcd, log2
from typing import Any

from pqctool.diagnose.explanations import Evidence, Explanation
from pqctool.diagnose.findings import Case, Cause, Diagnosis, Ints, Method
from pqctool.diagnose.packings import packings
from pqctool.diagnose.problem import OPERANDS, Problem
from pqctool.errors import InputError, as_integer, find_name, is_series, quote
from pqctool.limits import MAX_DIAGNOSED_DEGREE
from pqctool.poly.named_rings import ring as find_ring
from pqctool.poly.ntt.form import ORDERS, standard_transform
from pqctool.vectors.fields import nested
from pqctool.vectors.targets.target import Stream

# An explanation is trusted if it accounts for this many more bits than were free in choosing it:
# chance would then do as well about once in 2^14 tries.
_MARGIN = 14
_RIVAL = 8  # a rival counts if it is at most this many bits more far-fetched
_ENOUGH = 24  # below this many bits of output, failing to explain it means little
_PLENTY = 1000
_MOST_EXPLANATIONS = 200
_FAULTS = ("twiddle", "butterfly")
_TRIED = [
    "range: centred, unreduced, two's complement, cut",
    "scale: every factor",
    "order: the usual ones, and any permutation",
    "root: every root of unity",
    "ring: cyclic, negacyclic, no wrap",
    "layers: fewer, more, one left out",
    "overflow: products and sums in 16, 32 and 64 bits",
    "packing: words, bytes, sign-magnitude",
    "one wrong twiddle or butterfly",
]


def explain(
    operation: str,
    ring: Any,
    inputs: Sequence[Iterable[int]],
    got: Iterable[int],
    *,
    root: int | None = None,
    layers: int | None = None,
    order: str = "bitrev",
) -> Diagnosis:
    """Why `got` is not the result of the operation on `inputs`, a list for each operand.

    Each list may hold several cases, one after another. The options say which NTT was meant.
    """
    problem = _problem(operation, ring, root, layers, order)
    cases, words = _cases(problem, inputs), _integers("the output", got)
    if not words or len(words) % len(cases):
        raise _wrong_length(problem, cases, words)
    raw = nested(words, (len(cases), len(words) // len(cases)))
    cases, raw = map(list, zip(*sorted(zip(cases, raw), key=lambda pair: -len(set(pair[1])))))
    evidence = Evidence(problem, cases, raw)
    methods = problem.methods(cases[0], [r.values[0] for r in evidence.readings if not r.cut])
    right = next(methods)
    ours = [right.run(*case) for case in cases]
    if ours == raw or (problem.operation == "twiddles" and [0, *ours[0][1:]] == raw[0]):
        if any(words):
            return Diagnosis(True, [], f"All {len(words)} values are equal.", reproduce=right.run)
        return _ambiguous(
            problem, True, "All the values are 0, as they would be for most bugs.", []
        )

    showing = (x for x in _search(evidence, right, methods) if _shows(x.method, cases, ours))
    found = list(islice(showing, _MOST_EXPLANATIONS))
    if not any(map(trusted, found)):
        found += islice(_search_faults(evidence), _MOST_EXPLANATIONS)
    if not found and _miscounted(raw, len(ours[0]), problem.q):
        raise _wrong_length(problem, cases, words)
    return _choose(problem, sorted(found, key=lambda x: x.preference), ours, raw)


def _problem(
    operation: str, ring: Any, root: int | None, layers: int | None, order: str
) -> Problem:
    operation, R = find_name("operation", operation, OPERANDS), find_ring(ring)
    if not (R.n and R.q):
        raise InputError(f"this needs a fixed size and q, which {R} does not give")
    if R.n > MAX_DIAGNOSED_DEGREE:
        raise InputError(f"a diagnosis takes n up to {MAX_DIAGNOSED_DEGREE}, not {R.n}")
    order = find_name("order", order, ORDERS)
    if operation != "mul":
        return Problem(operation, R, standard_transform(R, root=root, layers=layers).tree, order)
    if (root, layers, order) != (None, None, "bitrev"):
        raise InputError("a root, layers and an order describe an NTT, and do not apply to mul")
    return Problem(operation, R, None, order)


def _integers(what: str, values: Any) -> Ints:
    if isinstance(values, str) or not is_series(values):
        raise InputError(f"{what} must be a list of integers, not {quote(values)}")
    return [as_integer(f"a value of {what}", x) for x in values]


def _cases(problem: Problem, inputs: Sequence[Iterable[int]]) -> list[Case]:
    """Several lists for one operand follow each other, and one list for two operands alternates."""
    n, wanted = problem.n, OPERANDS[problem.operation]
    lists = [_integers("an input", each) for each in inputs]
    if not (wanted and lists):
        if wanted or lists:
            raise InputError(
                f"{problem.operation} takes {wanted or 'no'} input{'s' * (wanted > 1)}"
            )
        return [()]
    for each in lists:
        if not each or len(each) % n:
            raise InputError(
                f"an input has {len(each)} numbers, but a polynomial has {n}; is it truncated? "
                "If it is packed, give its folder of vectors as the one --input"
            )
    polynomials = [nested(each, (len(each) // n, n)) for each in lists]
    if len(lists) == 1:
        polynomials = [polynomials[0][i::wanted] for i in range(wanted)]
    operands = [list(chain(*polynomials[i::wanted])) for i in range(wanted)]
    if len(operands[0]) != len(operands[-1]):
        raise InputError(
            f"{problem.operation} needs a and b in pairs, "
            f"but has {len(operands[0])} and {len(operands[-1])}"
        )
    return list(zip(*operands))


def _miscounted(raw: list[Ints], n: int, q: int) -> bool:
    """They are not a result, a whole product, or packed words, which are fewer only if larger."""
    count, small = len(raw[0]), max(map(max, raw)) < 2 * q
    return count not in (n, 2 * n - 1) and ((count < n and small) or not any(packings(raw, n, q)))


def _wrong_length(problem: Problem, cases: list[Case], words: Ints) -> InputError:
    each = 2**problem.tree.layers if problem.tree and problem.operation == "twiddles" else problem.n
    return InputError(
        f"the output has {len(words)} numbers, but {len(cases)} case{'s' * (len(cases) > 1)} "
        f"should give {each * len(cases)}; "
        + ("is it truncated?" if len(words) < each * len(cases) else "has it other columns too?")
    )


def _shows(method: Method, cases: list[Case], ours: list[Ints]) -> bool:
    """Any port could overflow on other inputs. That is no finding unless it did on these."""
    overflow = method.cause and method.cause.kind == "overflow"
    return not overflow or any(method.run(*case) != right for case, right in zip(cases, ours))


def _search(evidence: Evidence, right: Method, others: Iterable[Method]) -> Iterator[Explanation]:
    plain = list(evidence.explanations(right))
    yield from plain
    # If there is no doubt and no order to explain, the slow families can add nothing.
    if any(x.evidence > _PLENTY and not x.fit.order for x in plain):
        others = takewhile(
            lambda m: not m.cause or m.cause.kind not in ("root", "overflow"), others
        )
    problem, length = evidence.problem, len(right.run(*evidence.cases[0]))
    for packing in packings(evidence.raw, length, problem.q):
        unpacked = list(map(packing.unpack, evidence.raw))
        yield from Evidence(problem, evidence.cases, unpacked, packing).explanations(right)
    for method in others:
        yield from evidence.explanations(method)


def _search_faults(evidence: Evidence) -> Iterator[Explanation]:
    for reading in evidence.readings:
        for method in (
            () if reading.cut else evidence.problem.faults(evidence.cases[:4], reading.values[:4])
        ):
            yield from evidence.explanations(method)


def trusted(found: Explanation) -> bool:
    # A table has no other inputs to be wrong on, so little is risked.
    margin = 4 if found.problem.operation == "twiddles" else _MARGIN
    return found.fit.settled and len(found.causes) <= 4 and found.evidence - found.bits >= margin


def _choose(
    problem: Problem, found: list[Explanation], ours: list[Ints], raw: list[Ints]
) -> Diagnosis:
    best = next(filter(trusted, found), None)
    if best is None:
        plausible = [
            x for x in found if x.evidence > x.bits or (not x.fit.settled and x.evidence > _ENOUGH)
        ]
        if any(not x.fit.settled for x in plausible):
            why = "Our values are all there in another order, but repeated ones hide which."
            return _ambiguous(problem, False, why, plausible)
        telling = sum(map(bool, chain(*ours))) * log2(problem.q)
        if plausible or telling < _ENOUGH:
            return _ambiguous(
                problem, False, "So few values could fit an explanation by chance.", plausible
            )
        of_transforms = () if problem.tree else ("root", "layers", "one wrong")
        tried = [each for each in _TRIED if not each.startswith(of_transforms)]
        return Diagnosis(False, [Cause("unknown", _clues(ours, raw, problem.q))], tried=tried)

    fresh = _fresh_cases(problem, 3)
    expected = [best.reproduce(*case) for case in fresh]
    also: dict[tuple[str, ...], list[Cause]] = {}
    rivals = []
    for other in found:
        kinds = tuple(cause.kind for cause in other.causes)
        if other is best or not other.fit.settled or (best.rule.write and not other.rule.write):
            continue
        if [other.reproduce(*case) for case in fresh] == expected:
            also.setdefault(kinds, other.causes)
        elif other.bits <= best.bits + _RIVAL and not _alike(best, other):
            rivals.append(other)
    if rivals:
        why = "Explanations that differ on other inputs all fit these."
        return _ambiguous(problem, False, why, [best, *rivals])
    # One that has all the same kinds, and perhaps more, says nothing new.
    also = {
        kinds: x for kinds, x in also.items() if not {c.kind for c in best.causes} <= set(kinds)
    }
    how = "exactly" if best.rule.write else "modulo q"
    proof = f"Computing it that way gives all {sum(map(len, raw))} of your numbers, {how}."
    return Diagnosis(False, best.causes, proof, list(also.values())[:3], reproduce=best.reproduce)


def _alike(one: Explanation, other: Explanation) -> bool:
    """They differ only in the fine detail of an overflow or a local fault."""
    kinds = {x.method.cause.kind if x.method.cause else "" for x in (one, other)}
    return kinds <= {"overflow"} or kinds <= set(_FAULTS)


def _fresh_cases(problem: Problem, count: int) -> list[Case]:
    """The random cases of `pqctool vectors`."""
    streams = (Stream(f"pqctool {problem.operation} 0 {i}") for i in range(count))
    names = "ab"[: OPERANDS[problem.operation]]
    return [tuple(s.integers(name, problem.n, 0, problem.q - 1) for name in names) for s in streams]


def _ambiguous(problem: Problem, match: bool, why: str, candidates: list[Explanation]) -> Diagnosis:
    also = [x.causes for x in candidates[:3]]
    if problem.operation == "twiddles":
        return Diagnosis(
            match, [Cause("ambiguous", why, "Diagnose the transform itself.")], also=also
        )
    # Enough for 100 bits of output, and for no two places to agree in every case.
    n, bits = problem.n, log2(problem.q)
    count = max(ceil(100 / n / bits), ceil((2 * log2(n) + 12) / bits))
    export = f"pqctool vectors {problem.operation} --ring '{problem.ring}' --cases random"
    fix = (
        f"Run your code on {count} random cases: `{export} --count {count} --format lines -o "
        "better`."
    )
    return Diagnosis(
        match, [Cause("ambiguous", why, fix)], also=also, better_input=_fresh_cases(problem, count)
    )


def _clues(ours: list[Ints], raw: list[Ints], q: int) -> str:
    right, seen = list(chain(*ours)), list(chain(*raw))
    text = "Nothing that we tried gives these numbers."
    if len(right) != len(seen):
        return f"{text} There are {len(seen)} of them, where we have {len(right)}."
    wrong = [i for i, (x, y) in enumerate(zip(right, seen)) if (x - y) % q]
    text += f" {len(wrong)} of the {len(right)} are wrong"
    if wrong and len(ours) == 1:
        text += (
            f"; the first is at index {wrong[0]}: {quote(seen[wrong[0]])}, not {right[wrong[0]]}"
        )
    elif wrong:
        n = len(ours[0])
        places = sorted({i % n for i in wrong})
        case, index = divmod(wrong[0], n)
        text += f", all at index {', '.join(map(str, places))}" * (len(places) <= min(4, n // 2))
        text += f"; the first is in case {case}, at index {index}"
    common = gcd(q, *(x - y for x, y in zip(right, seen)))
    if 1 < common < q and q.bit_count() == 1:
        return (
            f"{text}. All are right in their low {common.bit_length() - 1} bits: "
            "does a division lose the top ones?"
        )
    return text + "."
