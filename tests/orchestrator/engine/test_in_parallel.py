import threading

from orchestrator.engine.schedule import in_parallel


def test_results_are_in_the_order_of_the_items_whichever_ends_first():
    last_began = threading.Event()

    def work(item):
        if item == "last":
            last_began.set()
        assert item != "slow" or last_began.wait(30)
        return item.upper()

    assert in_parallel(work, ["slow", "quick", "last"], jobs=2) == ["SLOW", "QUICK", "LAST"]
