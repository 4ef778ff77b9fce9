import asyncio
import gc
import weakref

from provod import tuning


class Cycle:
    def __init__(self):
        self.itself = self


async def test_old_garbage_is_collected_once_nothing_is_under_way(monkeypatch):
    monkeypatch.setattr(tuning, "LULL_SECONDS", 0)
    under_way = ["a run"]
    gc.disable()
    try:
        garbage = weakref.ref(cycle := Cycle())
        gc.collect(1)
        del cycle
        collecting = asyncio.create_task(tuning.collect_in_lulls(lambda: bool(under_way)))
        for is_kept in (True, False):
            for _turn in range(3):
                await asyncio.sleep(0)
            assert (garbage() is not None) is is_kept
            under_way.clear()
        collecting.cancel()
    finally:
        gc.enable()
