"""Exchange JSON messages both ways with an assistant's process, as Claude Code and ACP need."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from assistants.assistant import Ending
from assistants.process import Process
from assistants.stream import Json, Reader, json_events


class ProcessChannel:
    """The client's end of the program's input and output."""

    def __init__(self, process: Process, reader: Reader, for_client: Callable[[Json], bool]) -> None:
        self._process, self._reader, self._for_client = process, reader, for_client
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[Json] = asyncio.Queue()
        self.over = asyncio.ensure_future(asyncio.to_thread(self._read))
        """Done when the program has given its last event or has exited."""

    async def receive(self) -> Json:
        return await self._inbox.get()

    async def write(self, data: str) -> None:
        await asyncio.to_thread(self._process.write, data.encode())

    def _read(self) -> None:
        for event in json_events(self._process, self._reader.launch):
            self._reader.take(event)
            if self._reader.ending:
                return
            if self._for_client(event):
                self._loop.call_soon_threadsafe(self._inbox.put_nowait, event)


Talk = Callable[[ProcessChannel], Awaitable[Ending]]
"""The client's side. It is cancelled when the program has finished, and returns only to give up early."""


def converse(
    reader: Reader,
    argv: Sequence[str],
    env: Mapping[str, str],
    for_client: Callable[[Json], bool],
    talk: Talk,
) -> Ending:
    async def hold(process: Process) -> Ending | None:
        channel = ProcessChannel(process, reader, for_client)
        talking = asyncio.ensure_future(talk(channel))
        try:
            await asyncio.wait([talking, channel.over], return_when=asyncio.FIRST_COMPLETED)
            return channel.over.result() if channel.over.done() else talking.result()
        finally:
            talking.cancel()
            reader.launch.cell.kill()
            await asyncio.gather(talking, channel.over, return_exceptions=True)

    with Process(reader.launch, argv, env) as process:
        return asyncio.run(hold(process)) or reader.conclude(process)
