<script>
  let { items, row, empty } = $props();
</script>

<ul>
  {#each items as item, index}
    <li>{#if row}{@render row(item, index)}{:else}{item}{/if}</li>
  {/each}
</ul>
{#if items.length === 0}{@render empty?.()}{/if}
