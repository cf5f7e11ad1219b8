library: xstate
metrics: [api, behaviour]
prompt: |
  The `xstate` machine in `src/ticker.ts` has a state `live`, but no prices arrive. While it is live, it
  should listen to the feed that it was made with, and keep the latest price in `context.price`. It must stop
  listening when it is paused or stopped, and listen again when it is resumed.
