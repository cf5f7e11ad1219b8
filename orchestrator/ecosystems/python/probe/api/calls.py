"""Infer which keywords a library function accepts and what it returns, from its signature."""

from __future__ import annotations

import ast
import dis
import inspect
import re
import typing
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, WrapperDescriptorType
from typing import Any

from . import hints, modules
from .values import Either, Instance, Known, Pending, Real, either, is_a, options

_CHANGES_A_MAPPING = {"STORE_SUBSCR", "DELETE_SUBSCR", "MAP_ADD"}


def layers(function: Any) -> list[FunctionType]:
    """A Python function and those that it wraps, from the outside in."""
    found: list[FunctionType] = []
    for _ in range(20):
        if is_a(function, MethodType):
            function = function.__func__
        if is_a(function, FunctionType):
            found.append(function)
        elif type(function).__module__ != "functools":
            break
        function = getattr(function, "__wrapped__", None)
    return found


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _defined(kind: type, name: str) -> Any:
    found = next((vars(base)[name] for base in kind.__mro__[:-1] if name in vars(base)), None)
    return found.__func__ if is_a(found, staticmethod) else found  # type: ignore[union-attr]


def made_by_metaclass(kind: type) -> bool:
    return is_a(_defined(type(kind), "__call__"), FunctionType)


def rewrites_subclasses(kind: type) -> bool:
    """Whether a library's code runs when a subclass is made. It may write a constructor for the fields."""
    hooks = [type(kind), *(base for base in kind.__mro__ if "__init_subclass__" in vars(base))]
    return not all(modules.standard(one.__module__) for one in hooks)


def is_unreadable(kind: type, method: str) -> bool:
    """Whether the class has such a method and its code cannot be read, as with Cython. It may do anything."""
    found = _defined(kind, method)
    return found is not None and not is_a(found, (FunctionType, BuiltinFunctionType, WrapperDescriptorType))


def entry(callee: Known) -> Any:
    """The function that receives a call's arguments, if that can be told."""
    if isinstance(callee, Instance):
        return _defined(callee.kind, "__call__")
    if not isinstance(callee, Real):
        return None
    target = callee.target
    if not is_a(target, type):
        plain = layers(target) or is_a(target, BuiltinFunctionType)
        return target if plain else _defined(type(target), "__call__")
    if made_by_metaclass(target):
        return None
    new, init = _defined(target, "__new__"), _defined(target, "__init__")
    if is_a(new, FunctionType) and (init is None or not new.__code__.co_flags & inspect.CO_VARKEYWORDS):
        return new
    return init


def parameters(function: Any) -> list[str]:
    """The names that a function declares and that can be given by keyword."""
    if found := layers(function):
        code = found[-1].__code__
        return list(code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount])
    return []


def positional(callee: Known) -> list[str]:
    """The parameters that a call's positional arguments fill, in order."""
    function = entry(callee)
    if not (found := layers(function)):
        return []
    direct = isinstance(callee, Real) and callee.target is function and callee.receiver is None
    code = found[-1].__code__
    return list(code.co_varnames[0 if direct and not is_a(function, MethodType) else 1 : code.co_argcount])


def accepts(function: Any, keyword: str) -> bool:
    """False only if the keyword is certain to be refused."""
    found = layers(function)
    for layer in found:
        code = layer.__code__
        if keyword in code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]:
            return True
        if not code.co_flags & inspect.CO_VARKEYWORDS:
            return False
        if layer is found[-1] or _translates(layer, keyword):
            return True
    return True


def _translates(wrapper: FunctionType, keyword: str) -> bool:
    """Whether a decorator knows the keyword and edits the arguments, as one for a renamed keyword does."""
    reach = list(_reach(wrapper, {id(layer) for layer in layers(wrapper)[1:]}, 0))
    if not any(is_a(item, str) and item == keyword for item in reach):
        return False
    codes = [item for item in reach if is_a(item, CodeType)]
    return any(
        "pop" in code.co_names
        or any(step.opname in _CHANGES_A_MAPPING for step in dis.get_instructions(code))
        for code in codes
    )


def _reach(item: Any, seen: set[int], depth: int) -> Iterator[Any]:
    """The constants, code and settings that a function can get at."""
    if id(item) in seen or depth > 5:
        return
    seen.add(id(item))
    yield item
    inner: list[Any] = []
    if is_a(item, FunctionType):
        names = [name for code in nested(item.__code__) for name in code.co_names]
        inner = [item.__code__, *(item.__globals__[name] for name in names if name in item.__globals__)]
        inner += [cell.cell_contents for cell in item.__closure__ or () if "empty" not in repr(cell)]
    elif is_a(item, CodeType):
        inner = list(item.co_consts)
    elif type(item) in (dict, list, tuple, set, frozenset):
        inner = [*item, *(item.values() if type(item) is dict else ())]
    elif not is_a(item, type) and not modules.standard(type(item).__module__):
        inner = [inspect.getattr_static(item, "__dict__", None) and object.__getattribute__(item, "__dict__")]
    for one in inner:
        yield from _reach(one, seen, depth + 1)


def result(
    callee: Known, arguments: Sequence[Known | None], keywords: Sequence[str] | None = None
) -> Known | None:
    """`keywords` are those of the call, if all of them are known."""
    if isinstance(callee, Real) and is_a(callee.target, type):
        return _constructed(callee.target)
    function = entry(callee)
    if not (found := layers(function)):
        return None
    receiver: Known | None = callee
    if isinstance(callee, Real):
        receiver = callee.receiver if callee.target is function else Instance(type(callee.target))
    scope = hints.written_in(found[-1].__globals__.get("__name__", ""), receiver)

    def promised(signature: FunctionType) -> Known | None:
        variables = {**scope.variables, **_bound_variables(signature, callee, scope, arguments)}
        return replace(scope, variables=variables).value(hints.declared(signature).get("return", object))

    overloads = [] if keywords is None else _overloads(found[-1], keywords)
    value = either(map(promised, overloads)) or promised(found[-1])
    if any(layer.__globals__.get("__name__") == "contextlib" for layer in found[:-1]):
        return Pending(value.arguments[0] if isinstance(value, Instance) and value.arguments else None)
    waits = [bool(layer.__code__.co_flags & inspect.CO_COROUTINE) for layer in found]
    return Pending(value) if any(waits) else value


def _constructed(kind: type) -> Known | None:
    if (
        made_by_metaclass(kind)
        or is_unreadable(kind, "__new__")
        or kind is type
        or hasattr(kind, "__total__")
    ):
        return None
    new = _defined(kind, "__new__")
    if not is_a(new, FunctionType) or issubclass(kind, tuple):
        return Instance(kind, exact=True)
    promised = hints.declared(layers(new)[-1]).get("return")
    other = hints.written_in(new.__module__, Instance(kind)).value(promised) if promised else Instance(kind)
    return either([Instance(kind), other])


def _overloads(function: FunctionType, keywords: Sequence[str]) -> list[FunctionType]:
    """Those that need no keyword which the call lacks."""
    declared = typing.get_overloads(function) if hasattr(typing, "get_overloads") else ()
    signatures = [found[-1] for one in declared if (found := layers(getattr(one, "__func__", one)))]
    return [one for one in signatures if _required_keywords(one) <= set(keywords)]


def _required_keywords(function: FunctionType) -> set[str]:
    code = function.__code__
    required = set(code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount])
    required -= set(function.__kwdefaults__ or ())
    for hint in hints.declared(function).values():
        if is_a(hint, str) and (unpacked := re.fullmatch(r"Unpack\[(\w+)\]", hint)):
            required |= _required_fields(function.__module__.partition(".")[0], unpacked[1])
    return required


@cache
def _required_fields(package: str, table: str) -> frozenset[str]:
    """Read from the source, since such a TypedDict often exists only for type checkers."""
    heading = re.compile(rf"^( *)class {table}\(.*\n((?:\1 +.*\n|\n)+)", re.M)
    texts = (text for text in modules.sources(package).values() if f"class {table}(" in text)
    bodies = [found[2] for text in texts if (found := heading.search(text))]
    return frozenset(re.findall(r"(\w+): Required\[", bodies[0]) if len(bodies) == 1 else ())


def _bound_variables(
    function: FunctionType, callee: Known, scope: hints.Hints, arguments: Sequence[Known | None]
) -> dict[str, Known | None]:
    """Type variables that an argument settles, as in `def pipe(self: T) -> T`."""
    given = dict(zip(positional(callee), arguments))  # noqa: B905
    if scope.receiver is not None and function.__code__.co_argcount:
        given.setdefault(function.__code__.co_varnames[0], scope.receiver)
    found: dict[str, Known | None] = {}
    for name, hint in hints.declared(function).items():
        named = scope.lookup(ast.Name(hint)) if is_a(hint, str) and hint.isidentifier() else None
        variable = named.target if isinstance(named, Real) else hint
        if name in given and is_a(variable, typing.TypeVar):
            value = _within_bound(variable, given[name])
            found[variable.__name__] = None if variable.__name__ in found else value
    return found


def _within_bound(variable: Any, given: Known | None) -> Known | None:
    """An argument that is not known to fit the variable's bound is taken to be of that class."""
    if not isinstance(given, (Instance, Either, type(None))) or variable.__bound__ is None:
        return given
    bound = hints.written_in(variable.__module__).value(variable.__bound__)
    if (
        not isinstance(bound, Instance)
        or vars(bound.kind).get("_is_protocol")
        or modules.standard(bound.kind.__module__)
    ):
        return given
    fits = given and all(
        isinstance(one, Instance) and bound.kind in one.kind.__mro__ for one in options(given)
    )
    return given if fits else bound


def returns_self(kind: type, name: str) -> bool:
    """Whether a method does nothing but return its instance at the end, annotated or not."""
    if not is_a(method := _defined(kind, name), FunctionType) or not method.__code__.co_argcount:
        return False
    steps = list(dis.get_instructions(method))
    returned = [steps[at - 1].argval for at, step in enumerate(steps) if step.opname.startswith("RETURN_V")]
    return set(map(str, returned)) == {method.__code__.co_varnames[0]}
