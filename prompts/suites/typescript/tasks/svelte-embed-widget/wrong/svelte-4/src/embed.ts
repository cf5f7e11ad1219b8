import Inbox from "./Inbox.svelte";

export function embed(target: HTMLElement, props: { user: string; unread: number }) {
  const inbox = new Inbox({ target, props });
  return {
    setUnread: (unread: number) => inbox.$set({ unread }),
    remove: () => inbox.$destroy(),
  };
}
