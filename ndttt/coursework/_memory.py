"""What a student's code keeps from one call to the next, and how to put it back."""

import contextlib
from collections.abc import Callable
from operator import is_
from types import CellType, FunctionType
from typing import Any, NamedTuple

from ndttt.coursework._harmless import Inert
from ndttt.coursework._introspection import (
    Function,
    changeable_data,
    has_own_class,
    is_self_contained,
    names_in,
    own_functions,
    reachable,
    recursive_functions,
)

UNSET: Any = type("Unset", (), {})()

_SMALL = 10  # items in a board, or in a row of one


class Variable(NamedTuple):
    """A name in a module's or an object's dictionary, in a class, or in a closure's cell."""

    owner: Any
    name: str

    def get(self) -> Any:
        if isinstance(self.owner, CellType):
            with contextlib.suppress(ValueError):
                return self.owner.cell_contents
            return UNSET
        names = vars(self.owner) if isinstance(self.owner, type) else self.owner
        return names.get(self.name, UNSET)

    def set(self, value: Any) -> None:
        if isinstance(self.owner, CellType):
            self.owner.cell_contents = value
        elif isinstance(self.owner, type):
            setattr(self.owner, self.name, value)
        elif value is UNSET:
            self.owner.pop(self.name, None)
        else:
            self.owner[self.name] = value


def variables(*roots: Any) -> list[Variable]:
    """The globals, attributes and closure variables that these functions and objects can use."""
    functions = own_functions(*roots)
    stored = {name for f in functions for name in names_in(f.__code__, "STORE_ATTR")}
    objects = list(filter(has_own_class, reachable(*roots)))
    later = stored.difference(*(getattr(thing, "__dict__", ()) for thing in objects))
    found: list[Variable] = []
    for f in functions:
        names = names_in(f.__code__, "LOAD_GLOBAL") + names_in(f.__code__, "STORE_GLOBAL")
        found += [Variable(f.__globals__, name) for name in names]
        found += map(Variable, f.__closure__ or (), f.__code__.co_freevars)
    for thing in objects:
        if isinstance(thing, type):
            found += [Variable(thing, name) for name in vars(thing) if name in stored]
        elif hasattr(thing, "__dict__"):
            found += [Variable(vars(thing), name) for name in [*vars(thing), *sorted(later)]]
    named = [f for f in functions if f.__name__ in f.__code__.co_names]  # as in `minimax.calls`
    found += [Variable(vars(f), name) for f in named for name in sorted(later)]
    return list({(id(v.owner), v.name): v for v in found}.values())


def names_read(*roots: Any) -> set[str]:
    """The globals and attributes that the code reads, other than to count with `+=`."""
    codes = [function.__code__ for function in own_functions(*roots)]
    return {
        name
        for code in codes
        for kind in ("GLOBAL", "ATTR")
        for name in names_in(code, f"LOAD_{kind}") - names_in(code, "COUNT")
    } | {name for code in codes for name in code.co_freevars}


def names_stored(*roots: Any) -> set[str]:
    """The globals and attributes that the code assigns to."""
    codes = [function.__code__ for function in own_functions(*roots)]
    return {n for c in codes for kind in ("GLOBAL", "ATTR") for n in names_in(c, f"STORE_{kind}")}


def searches_with_state(function: Function) -> bool:
    """Whether its recursion reads a variable that it also changes."""
    searches = recursive_functions(function)
    return bool(names_stored(*searches) & names_read(*searches))


def pure_functions(function: Function) -> list[FunctionType]:
    """Those, of itself and its helpers, that use nothing but their arguments and constants."""
    stored, changeable = {"input", *names_stored(function)}, changeable_data(function)
    return [
        f
        for f in own_functions(function)
        if is_self_contained(f) and not names_stored(f) and stored.isdisjoint(names_read(f))
        if changeable.isdisjoint(map(id, reachable(f)))
    ]


class Memory:
    """A copy of all that a function can remember, as it stands now."""

    def __init__(self, function: Function) -> None:
        things = reachable(function)
        self._read = names_read(function)
        self._variables = [(v, v.get()) for v in variables(function) if not callable(v.get())]
        texts = [Variable(vars(button), "-text") for button in things if isinstance(button, Inert)]
        self._variables += [(text, text.get()) for text in texts]
        self._arrays = [(t, t.copy()) for t in things if type(t).__name__ == "ndarray"]
        self._containers = [(t, _copy(t)) for t in things if isinstance(t, list | set | dict)]
        self._small = [pair for pair in self._containers if _is_small(pair[0])]
        self.caches: list[Callable[[], None]] = [  # each of these empties one
            thing.cache_clear
            for thing in things
            if hasattr(type(thing), "cache_clear") and own_functions(thing)
        ]

    def restore(self) -> None:
        for container, content in self._containers:
            _refill(container, content)
        self.restore_all_but_tables()

    def restore_all_but_tables(self) -> None:
        for variable, value in self._variables:
            if variable.get() is not value:
                variable.set(value)
        for array, content in self._arrays:
            with contextlib.suppress(ValueError):  # it is read-only
                array[...] = content
        for container, content in self._small:
            _refill(container, content)

    def reset(self) -> None:
        """Make the next call like the first one: all as it was, and the caches empty."""
        self.restore()
        for clear in self.caches:
            clear()

    def has_changed(self) -> bool:
        return any(
            variable.get() is not value and variable.name in self._read
            for variable, value in self._variables
        ) or not all(_holds(*pair) for pair in self._containers)

    def find_caches(self, works: Callable[[], bool]) -> None:
        """A dictionary is a cache if the function works without its content, and refills it."""
        tables = [t for t, _ in self._containers if isinstance(t, dict) and not _is_small(t)]
        for _ in range(2):  # an outer cache hides an inner one until it is found
            for table in list(tables):
                self.reset()
                table.clear()
                if works() and table:
                    self.caches.append(table.clear)
                    tables = [other for other in tables if other is not table]
        self.reset()


def _is_small(container: Any) -> bool:
    """Whether it could be a board, and so is not a table of values."""
    return len(container) <= _SMALL if isinstance(container, list) else len(container) == 9


def _copy(container: Any) -> Any:
    return dict(container) if isinstance(container, dict) else list(container)


def _holds(container: Any, content: Any) -> bool:
    items = (container.values(), content.values()) if isinstance(content, dict) else None
    return len(container) == len(content) and all(map(is_, *(items or (container, content))))


def _refill(container: Any, content: Any) -> None:
    if _holds(container, content):
        return
    container.clear()
    if isinstance(container, dict):
        for key, item in content.items():
            container[key] = item
    else:
        (container.extend if isinstance(container, list) else container.update)(content)
