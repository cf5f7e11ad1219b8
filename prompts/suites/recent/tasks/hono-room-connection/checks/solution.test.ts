import { expect, test } from "vitest";
import { createChat } from "./solution";
const settle = () => new Promise((r) => setTimeout(r, 10));
test("follows the room only", async () => {
  const log: string[] = [];
  const chat = createChat("a", "kim", (r, n) => { log.push(`+${r}:${n}`); return () => { log.push(`-${r}`); }; });
  expect(log).toEqual(["+a:kim"]);
  chat.nick.value = "lee";
  await settle();
  expect(log).toEqual(["+a:kim"]);
  chat.room.value = "b";
  await settle();
  chat.stop();
  chat.room.value = "c";
  await settle();
  expect(log).toEqual(["+a:kim", "-a", "+b:lee", "-b"]);
});
