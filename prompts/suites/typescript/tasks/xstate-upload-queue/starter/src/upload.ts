import { createMachine } from "xstate";

export const upload = createMachine({
  initial: "sending",
  states: {
    sending: { on: { complete: "sent", fail: "failed" } },
    failed: { on: { retry: "sending" } },
    sent: { type: "final" },
  },
});
