"""What can be learnt about a student's function without calling it."""

import dis
import inspect
import linecache
import sysconfig
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from ndttt._errors import BadInput
from ndttt._formatting import quoted
from ndttt._guard import Stopped
from ndttt.coursework._assignment import CS50, NAMES, PLAIN, Task, interface

Function = Callable[..., Any]

_LIBRARIES = (
    "<frozen ",
    str(Path(__file__).parent.parent / "_")[:-1],  # with its final separator
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)
_IDLE = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "POP_TOP"}


_ROLES = ", ".join(task.name for task in PLAIN)


class StudentCode(NamedTuple):
    """A student's functions by name, the assignment they answer, and the names to be checked."""

    functions: Mapping[str, Function]
    tasks: tuple[Task, ...]
    to_check: list[str]
    helpers: Mapping[str, list[Task]]  # for each function, the earlier ones that it calls


def understand(work: tuple[Any, ...], named: dict[str, Function]) -> StudentCode:
    """Match the functions, modules or namespaces that were given to `check` with an assignment."""
    chosen = _by_role(work, named)
    nearby = {name: f for g in chosen.values() for name, f in _neighbours(g).items()} | chosen
    tasks = _interface(chosen, nearby)
    names = [task.name for task in tasks if task.name in chosen]
    if not names:
        raise BadInput(f"there is nothing to check; define one of {_ROLES}, and run its cell")
    return StudentCode(nearby, tasks, names, find_helpers(nearby, tasks))


def find_helpers(
    functions: Mapping[str, Function], tasks: tuple[Task, ...]
) -> dict[str, list[Task]]:
    """For each of a student's functions, the assignment's earlier functions that it calls."""
    written, helpers = [task for task in tasks if task.name in functions], {}
    for place, task in enumerate(written):
        used = {id(thing) for thing in reachable(functions[task.name])}
        helpers[task.name] = [
            other
            for other in written[:place]
            if id(functions[other.name]) in used
            and accepts_arguments(functions[other.name], len(other.parameters))
            and (task.kind == "move" or not other.searches)
        ]
    return helpers


def moving_task(function: Function) -> Task:
    """The task that a function which chooses moves answers: `best_move`, or CS50's `minimax`."""
    nearby = _neighbours(function) if own_functions(function) else {}
    return _interface({"minimax": function}, nearby)[-1]


def _neighbours(function: Function) -> dict[str, Function]:
    return found_in(own_functions(function)[0].__globals__)


def _by_role(work: tuple[Any, ...], named: dict[str, Function]) -> dict[str, Function]:
    chosen: dict[str, Function] = {}
    given = list(named.items())
    for item in work:
        if isinstance(item, ModuleType | Mapping):
            chosen |= found_in(vars(item) if isinstance(item, ModuleType) else item)
        else:
            given.append((getattr(item, "__name__", ""), item))
    for name, function in given:
        if not callable(function):
            raise BadInput(
                f"check needs a function, not {quoted(function)}; "
                "write check(minimax), with no brackets after the name"
            )
        if not own_functions(function):
            raise BadInput(f"this {name} comes from a library; run the cell that defines yours")
        if name not in NAMES:
            raise BadInput(
                f"check does not know what {quoted(name)} is for; "
                f"name its role, as in check(minimax=...), with one of {_ROLES}"
            )
        chosen[name] = function
    return chosen


def _interface(chosen: Mapping[str, Function], nearby: Mapping[str, Function]) -> tuple[Task, ...]:
    """`utility`, `winner` and `minimax` could belong to either: go by the company they keep."""
    used = [function.__name__ for function in own_functions(*chosen.values())]
    for names in (chosen, used, nearby):
        if set(names) & set(NAMES) - {"utility", "winner", "minimax", "player"}:
            return interface(names)
    return CS50 if set(chosen) & {"player", "winner"} == set(chosen) else PLAIN


@cache
def is_own(filename: str) -> bool:
    """Whether a file is the student's, and not Python's, a library's or ndttt's."""
    return not filename.startswith(_LIBRARIES) and "site-packages" not in filename


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def reachable(*roots: Any) -> list[Any]:
    """The student's functions, classes and modules that these can use, and the data they name."""
    found: dict[int, Any] = {}
    waiting = list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) not in found:
            found[id(thing)] = thing
            waiting += _parts(thing)
    return list(found.values())


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, FunctionType) and is_own(thing.__code__.co_filename):
        names = [name for code in code_within(thing.__code__) for name in code.co_names]
        parts = [thing.__globals__[name] for name in names if name in thing.__globals__]
        for module in [part for part in parts if isinstance(part, ModuleType)]:
            if is_own(vars(module).get("__file__") or "<frozen "):
                parts += [vars(module)[name] for name in names if name in vars(module)]
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                parts.append(cell.cell_contents)
        defaults = [*(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
        return [*parts, *defaults, *vars(thing).values()]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if wrapped := inspect.getattr_static(thing, "__wrapped__", None):
        return [getattr(thing, "__func__", wrapped)]
    kind = thing if isinstance(thing, type) else type(thing)
    methods = [method for method in vars(kind).values() if isinstance(method, FunctionType)]
    if any(is_own(method.__code__.co_filename) for method in methods):
        members = {**vars(kind), **getattr(thing, "__dict__", {})}
        return [member for name, member in members.items() if not name.startswith("__")]
    return []


def own_functions(*roots: Any) -> list[FunctionType]:
    return [
        thing
        for thing in reachable(*roots)
        if isinstance(thing, FunctionType) and is_own(thing.__code__.co_filename)
    ]


def found_in(space: Mapping[str, Any]) -> dict[str, Function]:
    """The assignment's functions among these names, if they are the student's own."""
    return {n: space[n] for n in NAMES if callable(space.get(n)) and own_functions(space[n])}


def namespaces(*roots: Any) -> list[dict[str, Any]]:
    return list({id(f.__globals__): f.__globals__ for f in own_functions(*roots)}.values())


def recursive_functions(function: Function) -> list[FunctionType]:
    return [f for f in own_functions(function) if any(g is f for g in reachable(*_parts(f)))]


def keeps_state(function: Function) -> bool:
    """Whether its recursion reads a global variable that changes, other than to count with `+=`."""
    changed = set().union(*(names_in(f.__code__, "STORE") for f in own_functions(function)))
    return any(
        names_in(helper.__code__, "LOAD")[name] != names_in(helper.__code__, "STORE")[name]
        for helper in own_functions(*recursive_functions(function))
        for name in changed
    )


def names_in(code: CodeType, action: str, *, nested: bool = True) -> Counter[str]:
    """How often the code does this, "LOAD" or "STORE", to each global name."""
    return Counter(
        step.argval
        for inner in (code_within(code) if nested else [code])
        for step in dis.get_instructions(inner)
        if step.opname in (f"{action}_NAME", f"{action}_GLOBAL")
    )


def is_unanswered(function: Any) -> bool:
    """Whether the body is only `...`, `pass`, a docstring or `raise NotImplementedError`."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if not isinstance(code, CodeType):
        return function is ...
    steps = list(dis.get_instructions(code))
    if code.co_names == ("NotImplementedError",):
        return True
    return all(
        s.opname in _IDLE and (s.opname == "RESUME" or s.argval in (None, ...)) for s in steps
    )


def accepts_arguments(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # it has no signature to read
        pass
    return True


def where(error: BaseException) -> str:
    """The last of the student's lines that an error passed through; or the one that recursed."""
    lines = [
        (frame.f_code, number or frame.f_code.co_firstlineno)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_own(frame.f_code.co_filename)
    ]
    if not lines:
        return ""
    code, number = max(lines, key=lines.count) if isinstance(error, RecursionError) else lines[-1]
    name = Path(code.co_filename).name
    place = "" if name.removesuffix(".py").isdigit() else f"{name}, "  # a kernel's cell
    inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
    text = linecache.getline(code.co_filename, number).strip()[:120]
    return f"{place}line {number}{inside}: {text}".removesuffix(": ")


def describe_error(error: BaseException) -> str:
    """What the code did, to follow its name in a sentence."""
    if isinstance(error, Stopped):
        return "was stopped, still running"
    if isinstance(error, AskedForInput):
        return "asked for input"
    return "raised " + " ".join(traceback.format_exception_only(error)[-1].split())[:200]


class AskedForInput(BaseException):
    """Raised in place of waiting for the keyboard."""
