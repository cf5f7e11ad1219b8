import { effect, signal } from "hono/jsx/signal";
export function createChat(firstRoom: string, firstNick: string, connect: (room: string, nick: string) => () => void) {
  const room = signal(firstRoom), nick = signal(firstNick);
  const stop = effect(() => connect(room.value, nick.peek()));
  return { room, nick, stop };
}
