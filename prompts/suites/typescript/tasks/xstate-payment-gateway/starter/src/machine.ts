import { assign, fromPromise, setup } from "xstate";
import { demoGateway } from "./gateway";

export const checkout = setup({
  actors: { charge: fromPromise(() => demoGateway.charge(100)) },
}).createMachine({
  initial: "open",
  context: { receipt: "" },
  states: {
    open: { on: { pay: "charging" } },
    charging: {
      invoke: {
        src: "charge",
        onDone: { target: "paid", actions: assign({ receipt: ({ event }) => event.output }) },
        onError: "declined",
      },
    },
    declined: { on: { pay: "charging" } },
    paid: { type: "final" },
  },
});
