"""Load a script, find its LangGraph graph and invoke it, for tasks with `entry: graph`."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import inspect
import json
import sys
import typing
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from .loading import Report, described, explain, import_first, load, report_failure

_USUAL_NAMES = ("graph", "app")
_BUILDERS = {"compile", "create_react_agent", "create_agent", "entrypoint"}


class NoGraph(Exception):
    pass


def main(job: dict[str, Any], report: Report) -> int:
    path = Path(job["script"]).absolute()
    import_first(job["roots"])
    sys.path[:0] = dict.fromkeys([str(path.parent), str(Path.cwd())])
    try:
        module = load(path)
    except BaseException as error:
        return report_failure(error, report)
    report(loaded=True)
    try:
        result = invoke(find_graph(module, job["names"]), job["input"])
    except BaseException as error:
        report(
            failure=str(error) if isinstance(error, NoGraph) else explain(error), exception=described(error)
        )
        return 1
    report(result=_render(result))
    return 0


def find_graph(module: ModuleType, names: list[str]) -> Any:
    """The graph that langgraph.json names, else the outermost one in a variable, else a factory's."""
    variables = dict(vars(module))
    named = [variables[name] for name in names if name in variables]
    graphs = {name: value for name, value in variables.items() if _is_graph(value)}
    for candidates in ({k: graphs[k] for k in names if k in graphs}, {} if _factories(named) else graphs):
        if candidates:
            return _outermost(candidates)
    own = [value for value in variables.values() if _builds(value, variables, set())]
    failure = None
    for factory in [*_factories(named), *([] if graphs else _factories(own[::-1]))]:
        try:
            built = _call(factory)
        except Exception as error:
            failure = failure or error
            continue
        if _is_graph(built):
            return built
    if graphs:
        return _outermost(graphs)
    raise failure or NoGraph(
        "The script has no compiled graph at its top level, and no function returns one."
    )


def invoke(graph: Any, given: Any, **settings: Any) -> Any:
    # A graph with a checkpointer needs a thread, as the server would give it.
    config = {"configurable": {"thread_id": str(uuid.uuid4())}, **settings}
    given = _as_declared(graph, given)
    if not _needs_loop(graph):
        try:
            return graph.invoke(copy.deepcopy(given), config)
        except (TypeError, NotImplementedError) as error:
            if "No synchronous function" not in str(error) and "support sync invocation" not in str(error):
                raise
    import asyncio

    return asyncio.run(graph.ainvoke(copy.deepcopy(given), config))


def _as_declared(graph: Any, given: Any) -> Any:
    """The input, with its chat messages as objects wherever the graph's state declares message classes."""
    messages = sys.modules.get("langchain_core.messages")
    if messages is None or not isinstance(given, dict):
        return given
    given = dict(given)
    for schema in getattr(getattr(graph, "builder", None), "schemas", ()):
        with contextlib.suppress(NameError, TypeError):
            for key, hint in typing.get_type_hints(schema).items():
                kinds = set(_classes_in(hint))
                if dict not in kinds and any(issubclass(kind, messages.BaseMessage) for kind in kinds):
                    with contextlib.suppress(KeyError, ValueError, NotImplementedError):
                        if isinstance(given[key], dict):
                            [given[key]] = messages.convert_to_messages([given[key]])
                        elif isinstance(given[key], list) and str not in kinds:
                            given[key] = messages.convert_to_messages(given[key])
    return given


def _classes_in(hint: Any) -> Iterator[type]:
    if isinstance(kind := typing.get_origin(hint) or hint, type):
        yield kind
    for argument in typing.get_args(hint):
        yield from _classes_in(argument)


def _needs_loop(graph: Any) -> bool:
    """Known beforehand where possible, so that no model call is made twice."""
    steps = [getattr(node, "bound", None) for node in graph.nodes.values()]
    return any(getattr(step, "func", True) is None and getattr(step, "afunc", None) for step in steps)


def _is_graph(value: object) -> bool:
    pregel = sys.modules.get("langgraph.pregel")
    return pregel is not None and issubclass(type(value), pregel.Pregel)


def _outermost(graphs: dict[str, Any]) -> Any:
    inner: set[int] = set()
    if len({id(graph) for graph in graphs.values()}) > 1:
        for graph in graphs.values():
            with contextlib.suppress(Exception):
                inner.update(id(part) for _, part in graph.get_subgraphs())
    outer = {name: graph for name, graph in graphs.items() if id(graph) not in inner} or graphs
    return next((outer[name] for name in _USUAL_NAMES if name in outer), list(outer.values())[-1])


def _builds(value: object, variables: dict[str, Any], seen: set[str]) -> bool:
    """Whether it is one of the script's functions and compiles a graph, itself or through another."""
    if not inspect.isfunction(value) or value.__module__ != variables.get("__name__"):
        return False
    used = set(inspect.unwrap(value).__code__.co_names) - seen
    return bool(used & _BUILDERS) or any(
        _builds(variables.get(name), variables, seen | used) for name in used
    )


def _factories(values: list[Any]) -> list[Any]:
    functions = [value for value in values if inspect.isfunction(inspect.unwrap(value))]
    # `main` may build a graph too, but goes on to run it.
    return [f for f in functions if f.__name__ != "main" and list(_required(f)) in ([], ["config"])]


def _required(function: Any) -> Iterator[str]:
    for name, parameter in inspect.signature(function).parameters.items():
        gathers = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.default is parameter.empty and not gathers:
            yield name


def _call(factory: Any) -> Any:
    import asyncio

    built = factory(**{name: {"configurable": {}} for name in _required(factory)})
    if inspect.iscoroutine(built):
        return asyncio.run(built)
    if isinstance(built, contextlib.AbstractAsyncContextManager):
        return asyncio.new_event_loop().run_until_complete(built.__aenter__())
    return built.__enter__() if isinstance(built, contextlib.AbstractContextManager) else built


def _render(result: object) -> str:
    try:
        text = json.dumps(result, default=_plain, ensure_ascii=False, indent=1)
    except Exception:
        text = repr(result)
    return text if len(text) <= 30_000 else f"{text[:15_000]}\n[...]\n{text[-15_000:]}"


def _plain(value: Any) -> object:
    """Messages lose their ids and usage figures, which tell a judge nothing and differ on every run."""
    if hasattr(value, "content") and hasattr(value, "response_metadata"):
        calls = [{"name": call["name"], "args": call["args"]} for call in getattr(value, "tool_calls", ())]
        content = value.content
        if isinstance(content, list):
            content = "".join(part if isinstance(part, str) else part.get("text", "") for part in content)
        fields = {"role": value.type, "name": value.name, "content": content, "tool_calls": calls}
        return {key: field for key, field in fields.items() if field}
    if dataclasses.is_dataclass(value) or hasattr(value, "model_dump"):
        return vars(value)
    return str(value)
