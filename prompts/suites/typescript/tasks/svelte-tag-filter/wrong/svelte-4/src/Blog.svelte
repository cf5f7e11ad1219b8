<script>
  import TagButton from "./TagButton.svelte";

  let { posts } = $props();
  let selected = new Set();
  const tags = $derived([...new Set(posts.flatMap((post) => post.tags))]);
  const shown = $derived(posts.filter((post) => [...selected].every((tag) => post.tags.includes(tag))));

  function toggle(tag) {
    if (!selected.delete(tag)) selected.add(tag);
    selected = selected;
  }
</script>

{#each tags as tag}<TagButton {tag} {selected} ontoggle={toggle} />{/each}
<ul>
  {#each shown as post}<li>{post.title}</li>{/each}
</ul>
