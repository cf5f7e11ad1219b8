import { createSubscriber } from "svelte/reactivity";

export function live<T>(source: { read(): T; watch(callback: () => void): () => void }) {
  const subscribe = createSubscriber((update) => source.watch(update));
  return {
    get current() {
      subscribe();
      return source.read();
    },
  };
}
