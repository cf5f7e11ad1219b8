import { assign, setup } from "xstate";

export const wizard = setup({
  types: { context: {} as { answers: string[] }, events: {} as { type: "answer"; text: string } },
  actions: { keep: assign({ answers: ({ context, event }) => [...context.answers, event.text] }) },
}).createMachine({
  initial: "name",
  context: { answers: [] },
  states: {
    name: { on: { answer: { target: "email", actions: "keep" } } },
    email: { on: { answer: { target: "plan", actions: "keep" } } },
    plan: { on: { answer: { target: "review", actions: "keep" } } },
    review: {},
  },
});
