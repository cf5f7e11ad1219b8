import { interpret } from "xstate";
import type { Gateway } from "./gateway";
import { checkout } from "./machine";

export function startCheckout(cents: number, gateway: Gateway) {
  return interpret(checkout.withConfig({ services: { charge: () => gateway.charge(cents) } })).start();
}
