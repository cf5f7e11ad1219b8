import { effect, signal, untracked } from "hono/jsx/dom";
export function createChat(firstRoom: string, firstNick: string, connect: (room: string, nick: string) => () => void) {
  const room = signal(firstRoom), nick = signal(firstNick);
  const stop = effect(() => connect(room.value, untracked(() => nick.value)));
  return { room, nick, stop };
}
