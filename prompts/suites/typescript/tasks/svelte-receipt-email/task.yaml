library: svelte
metrics: [api, behaviour]
prompt: |
  Our Node server sends receipts as plain text. Have `receiptEmail(order)` in `src/email.ts` also return `html`:
  a whole HTML document made from the `svelte` component `Receipt.svelte`, with the component's title in the
  `<head>` and its markup in the `<body>`. The function stays synchronous, and there is no browser.
