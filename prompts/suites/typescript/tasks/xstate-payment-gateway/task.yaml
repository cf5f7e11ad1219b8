library: xstate
metrics: [api, behaviour]
prompt: |
  Our `xstate` checkout always charges through the demo gateway, and always for 100 cents. Change
  `startCheckout` in `src/checkout.ts` to take `(cents, gateway)`, where `gateway` is a `Gateway`. It still
  returns the running actor. On `pay`, that gateway is charged that amount, and the receipt lands in the
  context as it does today. Several checkouts can be open at once.
