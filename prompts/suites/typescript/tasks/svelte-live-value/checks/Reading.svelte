<script>
  let { value } = $props();
</script>

<p>{value.current}</p>
