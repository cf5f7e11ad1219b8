<script>
  import List from "./List.svelte";

  let { members } = $props();
</script>

<List items={members}>
  {#snippet row(member, index)}<b>{index + 1}. {member.name}</b>{/snippet}
  {#snippet empty()}<em>Nobody yet</em>{/snippet}
</List>
