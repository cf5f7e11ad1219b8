<script>
  let { children } = $props();
</script>

<svelte:boundary>
  {@render children()}
  {#snippet failed(error, reset)}
    <p role="alert">{error.message}</p>
    <button onclick={reset}>Try again</button>
  {/snippet}
</svelte:boundary>
