import { expect, test } from "vitest";
import { createActor } from "xstate";
import { Feed } from "./src/feed";
import { ticker } from "./src/ticker";

test("prices arrive only while it is live", () => {
  const feed = new Feed();
  const actor = createActor(ticker(feed)).start();
  const publish = (price: number) => {
    feed.publish(price);
    return [actor.getSnapshot().context.price, feed.listeners.size];
  };
  expect(publish(5)).toEqual([5, 1]);
  expect(publish(6)).toEqual([6, 1]);
  actor.send({ type: "pause" });
  expect(publish(7)).toEqual([6, 0]);
  actor.send({ type: "resume" });
  expect(publish(8)).toEqual([8, 1]);
  actor.stop();
  expect(feed.listeners.size).toBe(0);
});
