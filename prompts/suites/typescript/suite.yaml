name: typescript
description: 24 model-written tasks on zod 4, Svelte 5 and XState 5. Half of them change a project.
libraries:
  zod:
    ecosystem: npm
    class: churned
    requirements: [zod@4.1.12, vitest@3.2.4, vite@6.4.1, typescript@5.9.3]
  svelte:
    ecosystem: npm
    class: churned
    requirements:
      - svelte@5.43.2
      - "@sveltejs/vite-plugin-svelte@5.1.1"
      - happy-dom@20.0.10
      - vitest@3.2.4
      - vite@6.4.1
      - typescript@5.9.3
  xstate:
    ecosystem: npm
    class: churned
    requirements: [xstate@5.23.0, vitest@3.2.4, vite@6.4.1, typescript@5.9.3]
