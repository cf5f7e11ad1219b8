export class Cart {
  #pieces = $state<{ name: string; price: number }[]>([]);
  count = $derived(this.#pieces.length);
  total = $derived(this.#pieces.reduce((sum, piece) => sum + piece.price, 0));

  add(name: string, price: number) {
    this.#pieces.push({ name, price });
  }

  remove(name: string) {
    this.#pieces = this.#pieces.filter((piece) => piece.name !== name);
  }
}
