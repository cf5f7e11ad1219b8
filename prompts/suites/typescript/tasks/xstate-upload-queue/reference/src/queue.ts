import { assign, createMachine, type AnyActorRef } from "xstate";
import { upload } from "./upload";

export const queue = createMachine({
  context: { uploads: {} as Record<string, AnyActorRef>, finished: [] as string[] },
  on: {
    add: {
      actions: assign({
        uploads: ({ context, event, spawn }) => ({
          ...context.uploads,
          [event.name]: spawn(upload, { input: { name: event.name } }),
        }),
      }),
    },
    sent: { actions: assign({ finished: ({ context, event }) => [...context.finished, event.name] }) },
  },
});
