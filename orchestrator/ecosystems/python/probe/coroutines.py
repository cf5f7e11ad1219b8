"""A pytest plugin that runs the async checks and fixtures that no other plugin has taken, on one loop."""

from __future__ import annotations

import functools
import inspect
import unittest
from collections.abc import Callable, Iterator
from typing import Any

import pytest


@functools.cache
def _loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _waiting(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        result = function(*arguments, **named)
        return _loop().run_until_complete(result) if inspect.iscoroutine(result) else result

    return call


def _in_one_task(fixture: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
    """Run an async generator's set-up and teardown in the same task, as a task group in it demands."""

    def generate(**named: Any) -> Iterator[Any]:
        import asyncio

        value, done = _loop().create_future(), _loop().create_future()

        async def drive() -> None:
            async for yielded in fixture(**named):
                value.set_result(yielded)
                await done

        task = _loop().create_task(drive())
        _loop().run_until_complete(asyncio.wait([value, task], return_when=asyncio.FIRST_COMPLETED))
        yield value.result() if value.done() else task.result()
        done.set_result(None)
        _loop().run_until_complete(task)

    return generate


def pytest_configure(config: pytest.Config) -> None:
    for name in ("asyncio", "anyio"):
        config.addinivalue_line("markers", f"{name}: an async check")


def pytest_fixture_setup(fixturedef: Any) -> None:
    if inspect.isasyncgenfunction(fixturedef.func):
        fixturedef.func = _in_one_task(fixturedef.func)
    elif inspect.iscoroutinefunction(fixturedef.func):
        fixturedef.func = _waiting(fixturedef.func)


def pytest_pyfunc_call(pyfuncitem: Any) -> None:
    pyfuncitem.obj = _waiting(pyfuncitem.obj)


def pytest_runtest_call(item: Any) -> None:
    """unittest counts an async method of a plain TestCase as passed, without running it."""
    kind = getattr(item, "cls", None) or object
    plain = issubclass(kind, unittest.TestCase) and not issubclass(kind, unittest.IsolatedAsyncioTestCase)
    if plain and inspect.iscoroutinefunction(item.obj):
        item.obj = _waiting(item.obj)
