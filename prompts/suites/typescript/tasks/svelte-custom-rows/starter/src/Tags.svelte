<script>
  import List from "./List.svelte";

  let { tags } = $props();
</script>

<List items={tags} />
