import threading

import anyio
import pytest
import solution


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_notify(backend):
    seen, answers = [], []

    async def main():
        notify = solution.make_notifier(lambda value: seen.append((value, threading.get_ident())))
        driver = threading.Thread(target=lambda: answers.append(notify("far")), daemon=True)
        driver.start()
        driver.join(2)  # The loop is busy meanwhile.
        assert answers == [True]
        assert notify("near") is True
        await anyio.sleep(0.1)
        return notify

    notify = anyio.run(main, backend=backend)
    assert sorted(seen) == [("far", threading.get_ident()), ("near", threading.get_ident())]
    assert notify("late") is False
