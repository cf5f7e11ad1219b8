"""Look up an attribute of a library class or instance, without running a property or constructor."""

from __future__ import annotations

import dis
import functools
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from . import assigned, calls, hints, modules
from .modules import Absent
from .values import Instance, Known, Real, either, is_a

_READS_STATE = {"__dict__", "__getattribute__", "vars"}


def class_of(value: Known) -> type | None:
    if isinstance(value, Instance):
        return value.kind
    if not isinstance(value, Real) or is_a(value.target, ModuleType):
        return None
    return value.target if is_a(value.target, type) else type(value.target)


def label(value: Known) -> str:
    """How a misuse names the thing whose attribute is wrong."""
    if isinstance(value, Real):
        return value.name
    return modules.public_name(value.kind) if isinstance(value, Instance) else ""


def definers(kind: type, name: str) -> list[type]:
    return [base for base in kind.__mro__ if name in vars(base) or name in hints.declared(base)]


def attribute(value: Known, name: str) -> Known | None:
    """Raises Absent only if no instance that `value` may stand for has the attribute."""
    if isinstance(value, Real) and is_a(value.target, ModuleType):
        return modules.attribute(value, name)
    kind = class_of(value)
    if kind is None:
        return None
    on_class = isinstance(value, Real) and value.target is kind
    if isinstance(value, Real) and not on_class:
        with suppress(AttributeError, KeyError, TypeError):
            return Real(object.__getattribute__(value.target, "__dict__")[name], f"{value.name}.{name}")
    if found := definers(kind, name):
        return _member(value, found[0], name, on_class)
    if on_class:
        return _through_metaclass(kind, name, label(value))
    if modules.standard(kind.__module__):
        return None
    if _may_have(kind, name):
        return _constructed(value, kind, name)
    if calls.is_unreadable(kind, "__init__"):
        return None
    if isinstance(value, Instance) and not value.exact and _subclass_may_have(kind, name):
        return None
    raise Absent(f"{label(value)}.{name}")


def _member(value: Known, owner: type, name: str, on_class: bool) -> Known | None:
    member = vars(owner).get(name)
    path = f"{label(value)}.{name}"
    receiver = value if isinstance(value, Instance) else Instance(class_of(value) or owner)
    if is_a(member, (classmethod, staticmethod)):
        return Real(member.__func__, path, receiver if is_a(member, classmethod) else None)  # type: ignore[union-attr]
    if is_a(member, FunctionType):
        return Real(member, path, None if on_class else receiver)
    if is_a(member, (property, functools.cached_property)):
        getter = getattr(member, "fget", None) or getattr(member, "func", None)
        return None if on_class else calls.result(Real(getter, path, receiver), [])
    if name in hints.declared(owner) and not on_class:
        # A descriptor may stand behind an annotation such as Mapped[int], and give something else.
        found = hints.written_in(owner.__module__, receiver).value(hints.declared(owner)[name])
        return None if isinstance(found, Instance) and definers(found.kind, "__get__") else found
    if name not in vars(owner) or definers(type(member), "__get__"):
        return None
    return Real(member, path) if on_class or is_a(member, type) else None


def _through_metaclass(kind: type, name: str, path: str) -> Known | None:
    if definers(type(kind), name) or modules.standard(kind.__module__) or _may_have(kind, name, hooks=False):
        return None
    try:
        return Real(getattr(kind, name), f"{path}.{name}")
    except AttributeError:
        raise Absent(f"{path}.{name}") from None
    except Exception:
        return None


def _may_have(kind: type, name: str, *, hooks: bool = True) -> bool:
    """Whether an instance can come by the attribute although its class does not define it."""
    own = [base for base in kind.__mro__ if base is not object]
    if any(name in stored_names(base) for base in own) or name in getattr(kind, "__private_attributes__", ()):
        return True
    if hooks and (_hook_may_give(kind, name) or any(map(_sets_any_name, own))):
        return True
    return _set_from_outside(kind, name)


def _constructed(value: Known, kind: type, name: str) -> Known | None:
    """An attribute that is only ever set as `self.name = SomeClass(...)` is of one of those classes."""
    exact = isinstance(value, Instance) and value.exact
    setters = [
        one for one in (*kind.__mro__, *([] if exact else subclasses(kind))) if name in stored_names(one)
    ]
    made = [found for one in setters for found in assigned.classes(one, name)]
    # A constructor that replaces its base's part by a more special one has the last word.
    nearest = assigned.classes(setters[0], name) if setters and setters[0] in kind.__mro__ else ()
    if len(nearest) == 1 and nearest[0]:
        made = [found for found in made if found not in nearest[0].__mro__[1:]]
    if _set_from_outside(kind, name) or any(map(_sets_any_name, kind.__mro__[:-1])):
        return None
    return either(Instance(found) if found else None for found in made)


def _set_from_outside(kind: type, name: str) -> bool:
    assignment = re.compile(rf"(?<!self)\.{name}\s*(:[^=\n]+)?=[^=]|setattr\([^,]+,\s*[\"']{name}[\"']")
    texts = modules.sources(kind.__module__.partition(".")[0]).values()
    return any(f"{name}" in text and assignment.search(text) for text in texts)


def _subclass_may_have(kind: type, name: str) -> bool:
    if vars(kind).get("_is_protocol"):
        return True
    family = subclasses(kind)
    if any(definers(one, name) or name in stored_names(one) or _hook_may_give(one, name) for one in family):
        return True
    # Subclasses in modules that nothing has imported yet.
    bases = "|".join(re.escape(one.__name__) for one in (kind, *family))
    heading = re.compile(rf"^\s*class \w+(\[.*\])?\([^)]*\b({bases})\b", re.M)
    defined = re.compile(rf"def {name}\b|self\.{name}\b|^\s+{name}\s*[:=]", re.M)
    texts = modules.sources(kind.__module__.partition(".")[0]).items()
    unseen = (text for module, text in texts if name in text and module not in sys.modules)
    return any(heading.search(text) and defined.search(text) for text in unseen)


def subclasses(kind: type) -> list[type]:
    found: dict[int, type] = {}
    waiting = [kind]
    while waiting:
        direct: list[type] = type.__subclasses__(waiting.pop())
        new = [one for one in direct if id(one) not in found]
        found.update({id(one): one for one in new})
        waiting += new
    return list(found.values())


def _hook_may_give(kind: type, name: str) -> bool:
    for base in kind.__mro__[:-1]:
        names = vars(base)
        if "__getattribute__" in names and (base.__module__ != "builtins" or base is ModuleType):
            return True
        if "__getattr__" not in names:
            continue
        if base.__module__ == "pydantic.main":
            if getattr(kind, "model_config", {}).get("extra") == "allow":
                return True
        elif not _only_refuses(kind, names["__getattr__"], name):
            return True
    return False


def _only_refuses(kind: type, hook: Any, name: str) -> bool:
    """Some `__getattr__` only word a better error. One that reads no state can be asked on a blank object."""
    if not is_a(hook, FunctionType) or _reads_state(hook.__code__) or definers(kind, "__del__"):
        return False
    try:
        hook(object.__new__(kind), name)
    except AttributeError as error:
        return _says_only_that_it_lacks(error, name)
    except Exception:
        return False
    return False


def _says_only_that_it_lacks(error: BaseException, name: str) -> bool:
    """Any other failure on the way may come from the object being blank."""
    words = re.findall(r"\w+", str(error))
    plain = isinstance(error, AttributeError) and name in words and "NoneType" not in words
    return plain and (error.__context__ is None or _says_only_that_it_lacks(error.__context__, name))


def _reads_state(code: CodeType) -> bool:
    if _READS_STATE & set(code.co_names) or not code.co_argcount:
        return True
    steps = list(dis.get_instructions(code))
    for before, step, after in zip(steps, steps[1:], steps[2:]):  # noqa: B905
        loaded = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")) and code.co_varnames[0] in loaded:
            read = after.opname in ("LOAD_ATTR", "LOAD_METHOD") and after.argval != "__class__"
            if read or after.opname == "CONTAINS_OP" or before.argval in ("getattr", "hasattr"):
                return True
    return False


@functools.cache
def stored_names(kind: type) -> frozenset[str]:
    """The attributes that the methods of this very class assign."""
    steps = (step for code in _codes(kind) for step in dis.get_instructions(code))
    return frozenset(step.argval for step in steps if step.opname == "STORE_ATTR")


def _sets_any_name(kind: type) -> bool:
    if kind.__module__ == "types":
        return True
    if kind.__module__.startswith("pydantic.") or modules.standard(kind.__module__):
        return kind.__name__ == "Namespace"
    restoring = (
        "__setstate__",
        "__getstate__",
        "__copy__",
        "__deepcopy__",
        "__setattr__",
        "copy",
        "__repr__",
    )
    codes = (code for code in _codes(kind) if code.co_name not in restoring)
    return any({"setattr", "__setattr__"} & set(code.co_names) or _updates_dict(code) for code in codes)


def _updates_dict(code: CodeType) -> bool:
    return bool({"__dict__", "vars"} & set(code.co_names)) and code.co_name in ("__init__", "__post_init__")


def _codes(kind: type) -> Iterator[CodeType]:
    for member in list(vars(kind).values()):
        if is_a(member, (classmethod, staticmethod, MethodType)):
            member = member.__func__
        for function in (member.fget, member.fset) if is_a(member, property) else (member,):
            for layer in calls.layers(function):
                yield from calls.nested(layer.__code__)
