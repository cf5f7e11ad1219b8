<script>
  export let items;
</script>

<ul>
  {#each items as item, index}
    <li><slot name="row" {item} {index}>{item}</slot></li>
  {/each}
</ul>
{#if items.length === 0}<slot name="empty" />{/if}
