import { mount, unmount } from "svelte";
import Inbox from "./Inbox.svelte";

export function embed(target: HTMLElement, given: { user: string; unread: number }) {
  const props = $state({ ...given });
  const inbox = mount(Inbox, { target, props });
  return {
    setUnread: (count: number) => void (props.unread = count),
    remove: () => unmount(inbox),
  };
}
