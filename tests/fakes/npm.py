"""The one npm environment that the tests share, since each takes seconds to install."""

from prompts.suite import LibrarySpec

REQUIREMENTS = ("zod@4.1.12", "svelte@5", "@sveltejs/vite-plugin-svelte", "jsdom")
ZOD = LibrarySpec(name="zod", ecosystem="npm", requirements=REQUIREMENTS, modules=("zod",))
SVELTE = LibrarySpec(name="svelte", ecosystem="npm", requirements=REQUIREMENTS, modules=("svelte",))
