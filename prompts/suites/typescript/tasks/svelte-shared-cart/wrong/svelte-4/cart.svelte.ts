import { get, writable } from "svelte/store";

export class Cart {
  #pieces = writable<{ name: string; price: number }[]>([]);
  subscribe = this.#pieces.subscribe;

  get count() {
    return get(this.#pieces).length;
  }

  get total() {
    return get(this.#pieces).reduce((sum, piece) => sum + piece.price, 0);
  }

  add(name: string, price: number) {
    this.#pieces.update((pieces) => [...pieces, { name, price }]);
  }

  remove(name: string) {
    this.#pieces.update((pieces) => pieces.filter((piece) => piece.name !== name));
  }
}
