library: xstate
metrics: [api, behaviour]
prompt: |
  Visitors lose their progress in our sign-up wizard when they reload the page. Change `startWizard(storage)`
  so that the wizard is saved in `storage` after every change, and a later call with the same storage goes on
  at the same step with the same answers. It must still return the running `xstate` actor.
  `npm run typecheck` must pass.
commands: [npm run typecheck]
