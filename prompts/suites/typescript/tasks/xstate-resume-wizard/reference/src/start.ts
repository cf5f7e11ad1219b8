import { createActor } from "xstate";
import { wizard } from "./machine";
import type { TextStorage } from "./storage";

export function startWizard(storage: TextStorage) {
  const saved = storage.getItem("wizard");
  const actor = createActor(wizard, { snapshot: saved ? JSON.parse(saved) : undefined });
  actor.subscribe(() => storage.setItem("wizard", JSON.stringify(actor.getPersistedSnapshot())));
  return actor.start();
}
