library: anyio
pages: [anyio/lowlevel.md]
prompt: |
  A device driver calls us back, sometimes on its own thread and sometimes on the event loop's, and must never be kept
  waiting. Using anyio, write `solution.py` with `make_notifier(callback)`, a plain function that is called inside a
  running event loop, which may be asyncio or trio. It returns `notify(value)`. From any thread, `notify` arranges for
  the plain function `callback(value)` to run soon on that loop's thread, and returns `True` at once, even while the
  loop is busy. After the loop has finished, it returns `False`. Use anyio's own way to do this; import neither
  asyncio nor trio, and start no thread or task.
file: solution.py
metrics: [api]
api:
  require: ["anyio.lowlevel.EventLoopToken.try_run_sync_soon"]
