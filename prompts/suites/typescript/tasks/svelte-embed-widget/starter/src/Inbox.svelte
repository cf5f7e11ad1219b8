<script>
  import Badge from "./Badge.svelte";

  let { user, unread } = $props();
  let open = $state(false);
  let minutes = $state(0);

  $effect(() => {
    const timer = setInterval(() => minutes++, 60_000);
    return () => clearInterval(timer);
  });
</script>

<button onclick={() => (open = !open)}>{user} <Badge count={unread} /></button>
{#if open}<section>Online for {minutes} minutes</section>{/if}
