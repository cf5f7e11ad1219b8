import { createMachine, sendParent } from "xstate";

export const upload = createMachine({
  initial: "sending",
  context: ({ input }: { input: { name: string } }) => ({ name: input.name }),
  states: {
    sending: { on: { complete: "sent", fail: "failed" } },
    failed: { on: { retry: "sending" } },
    sent: { type: "final", entry: sendParent(({ context }) => ({ type: "sent", name: context.name })) },
  },
});
