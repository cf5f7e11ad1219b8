<script>
  import List from "./src/List.svelte";
</script>

<List items={[4, 9]}>
  {#snippet row(price, index)}<i>{index}: {price} EUR</i>{/snippet}
</List>
