import { createActor, type AnyStateMachine } from "xstate";

export function trace(machine: AnyStateMachine, events: string[]) {
  const actor = createActor(machine).start();
  const states = [actor.getSnapshot().value];
  for (const type of events) {
    actor.send({ type });
    states.push(actor.getSnapshot().value);
  }
  const finished = actor.getSnapshot().status === "done";
  actor.stop();
  return { states, finished };
}
