import { assign, createMachine, fromCallback } from "xstate";
import type { Feed } from "./feed";

export function ticker(feed: Feed) {
  return createMachine({
    initial: "live",
    context: { price: 0 },
    states: {
      live: {
        invoke: { src: fromCallback(({ sendBack }) => feed.listen((price) => sendBack({ type: "price", price }))) },
        on: { pause: "paused", price: { actions: assign({ price: ({ event }) => event.price }) } },
      },
      paused: { on: { resume: "live" } },
    },
  });
}
