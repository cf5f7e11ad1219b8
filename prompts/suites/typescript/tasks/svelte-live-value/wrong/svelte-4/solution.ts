import { readable } from "svelte/store";

export function live<T>(source: { read(): T; watch(callback: () => void): () => void }) {
  const { subscribe } = readable(source.read(), (set) => source.watch(() => set(source.read())));
  return {
    subscribe,
    get current() {
      return source.read();
    },
  };
}
