<script>
  let { count } = $props();
</script>

<output>{count}</output>
