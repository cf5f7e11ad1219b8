import { assign, createMachine } from "xstate";

export const turnstile = createMachine({
  initial: "locked",
  context: { credit: 0 },
  states: {
    locked: {
      on: { coin: { actions: assign({ credit: ({ context, event }) => context.credit + event.cents }) } },
      always: {
        guard: ({ context }) => context.credit >= 50,
        target: "open",
        actions: assign({ credit: ({ context }) => context.credit - 50 }),
      },
    },
    open: { on: { push: "locked" } },
  },
});
