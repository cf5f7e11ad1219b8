<script>
  import Button from "./Button.svelte";

  let { log } = $props();
  let saves = $state(0);
</script>

<Button type="submit" aria-label="Save" onclick={() => saves++} onkeydown={(event) => log(event.key)}>
  Saved <b>{saves}</b>
</Button>
<Button variant="danger" disabled>Delete</Button>
