<script>
  let error = null;
</script>

<svelte:window on:error={(event) => (error = event.error)} />

{#if error}
  <p role="alert">{error.message}</p>
  <button on:click={() => (error = null)}>Try again</button>
{:else}
  <slot />
{/if}
