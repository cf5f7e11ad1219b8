import { createActor } from "xstate";
import { checkout } from "./machine";

export function startCheckout() {
  return createActor(checkout).start();
}
