import { batch, computed, signal } from "hono/jsx/signal";
export function createCart(onTotal: (total: number) => void) {
  const price = signal(0), quantity = signal(0);
  const stop = computed(() => price.value * quantity.value).subscribe(onTotal);
  const update = (p: number, q: number) => batch(() => { price.value = p; quantity.value = q; });
  return { update, stop };
}
