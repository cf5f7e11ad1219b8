import { createMachine, type AnyActorRef } from "xstate";

export const queue = createMachine({
  context: { uploads: {} as Record<string, AnyActorRef>, finished: [] as string[] },
  on: {},
});
