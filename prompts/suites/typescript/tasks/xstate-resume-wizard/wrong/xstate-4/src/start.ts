import { interpret, State } from "xstate";
import { wizard } from "./machine";
import type { TextStorage } from "./storage";

export function startWizard(storage: TextStorage) {
  const saved = storage.getItem("wizard");
  return interpret(wizard)
    .onTransition((state) => storage.setItem("wizard", JSON.stringify(state)))
    .start(saved ? State.create(JSON.parse(saved)) : undefined);
}
