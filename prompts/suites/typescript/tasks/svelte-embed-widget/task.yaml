library: svelte
metrics: [api, behaviour]
prompt: |
  Customers want our `svelte` inbox on pages that do not use Svelte. Add `src/embed.ts`, which exports
  `embed(element, { user, unread })`. It shows `Inbox.svelte` in the element, and returns an object with
  `setUnread(count)`, which updates the number without closing an open panel, and `remove()`, which takes the
  inbox off the page and stops its timer.
