import { createActor } from "xstate";
import { wizard } from "./machine";
import type { TextStorage } from "./storage";

export function startWizard(storage: TextStorage) {
  return createActor(wizard).start();
}
