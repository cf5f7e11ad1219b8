export class Feed {
  readonly listeners = new Set<(price: number) => void>();

  /** Returns a function that ends the listening. */
  listen(listener: (price: number) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  publish(price: number): void {
    this.listeners.forEach((listener) => listener(price));
  }
}
