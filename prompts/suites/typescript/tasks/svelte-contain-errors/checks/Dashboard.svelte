<script>
  import Contained from "./Contained.svelte";
  import Widget from "./Widget.svelte";

  let { start } = $props();
  let level = $state(start);
  export const setLevel = (next) => (level = next);
</script>

<h1>{level}</h1>
<Contained><Widget {level} /></Contained>
