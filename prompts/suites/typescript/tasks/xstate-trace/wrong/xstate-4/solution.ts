import { interpret, type AnyStateMachine } from "xstate";

export function trace(machine: AnyStateMachine, events: string[]) {
  const service = interpret(machine).start();
  const states = [service.state.value, ...events.map((event) => service.send(event).value)];
  const finished = service.state.done;
  service.stop();
  return { states, finished };
}
