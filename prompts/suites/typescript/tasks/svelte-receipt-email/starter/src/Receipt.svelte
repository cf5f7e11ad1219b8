<script>
  import Line from "./Line.svelte";

  let { order } = $props();
</script>

<svelte:head><title>Receipt {order.id}</title></svelte:head>

<ul>
  {#each order.items as item}<Line {item} />{/each}
</ul>
