import { createMachine } from "xstate";

export const session = createMachine({
  initial: "active",
  states: {
    active: { after: { 60000: "warning" }, on: { activity: { target: "active", reenter: true } } },
    warning: { after: { 10000: "loggedOut" }, on: { activity: "active" } },
    loggedOut: { type: "final" },
  },
});
