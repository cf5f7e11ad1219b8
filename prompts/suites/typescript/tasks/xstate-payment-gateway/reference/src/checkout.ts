import { createActor, fromPromise } from "xstate";
import type { Gateway } from "./gateway";
import { checkout } from "./machine";

export function startCheckout(cents: number, gateway: Gateway) {
  const charge = fromPromise(() => gateway.charge(cents));
  return createActor(checkout.provide({ actors: { charge } })).start();
}
