<script>
  let { tag, selected, ontoggle } = $props();
</script>

<button aria-pressed={selected.has(tag)} onclick={() => ontoggle(tag)}>{tag}</button>
