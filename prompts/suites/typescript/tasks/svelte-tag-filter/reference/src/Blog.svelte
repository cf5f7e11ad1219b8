<script>
  import { SvelteSet } from "svelte/reactivity";
  import TagButton from "./TagButton.svelte";

  let { posts } = $props();
  const selected = new SvelteSet();
  const tags = $derived([...new Set(posts.flatMap((post) => post.tags))]);
  const shown = $derived(posts.filter((post) => [...selected].every((tag) => post.tags.includes(tag))));

  function toggle(tag) {
    if (!selected.delete(tag)) selected.add(tag);
  }
</script>

{#each tags as tag}<TagButton {tag} {selected} ontoggle={toggle} />{/each}
<ul>
  {#each shown as post}<li>{post.title}</li>{/each}
</ul>
