import { beforeEach, expect, test, vi } from "vitest";
import { createActor } from "xstate";
import { downloader } from "./solution";

beforeEach(() => {
  vi.useFakeTimers();
});

function start(failures: number) {
  const urls: string[] = [];
  const fetchText = async (url: string) => {
    if (urls.push(url) <= failures) throw new Error(`failure ${urls.length}`);
    return "hello";
  };
  return { urls, actor: createActor(downloader("/a.txt", fetchText)).start() };
}

test("it tries again after a second", async () => {
  const { urls, actor } = start(1);
  await vi.advanceTimersByTimeAsync(990);
  expect(urls).toEqual(["/a.txt"]);
  await vi.advanceTimersByTimeAsync(20);
  expect(urls).toEqual(["/a.txt", "/a.txt"]);
  expect(actor.getSnapshot()).toMatchObject({ value: "done", context: { text: "hello" } });
});

test("it gives up after three tries", async () => {
  const { urls, actor } = start(9);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(urls).toHaveLength(3);
  expect(actor.getSnapshot()).toMatchObject({ value: "failed", context: { problem: "failure 3" } });
});
