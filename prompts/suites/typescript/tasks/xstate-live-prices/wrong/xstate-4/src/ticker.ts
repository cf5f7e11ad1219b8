import { assign, createMachine } from "xstate";
import type { Feed } from "./feed";

export function ticker(feed: Feed) {
  return createMachine({
    initial: "live",
    context: { price: 0 },
    states: {
      live: {
        invoke: { src: () => (send) => feed.listen((price) => send({ type: "price", price })) },
        on: { pause: "paused", price: { actions: assign({ price: (_, event) => event.price }) } },
      },
      paused: { on: { resume: "live" } },
    },
  });
}
