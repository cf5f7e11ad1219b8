import { createMachine } from "xstate";
import type { Feed } from "./feed";

export function ticker(feed: Feed) {
  return createMachine({
    initial: "live",
    context: { price: 0 },
    states: {
      live: {
        on: { pause: "paused" },
      },
      paused: { on: { resume: "live" } },
    },
  });
}
