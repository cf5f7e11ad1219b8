<script>
  let { level } = $props();

  function checked(value) {
    if (value < 0) throw new Error("negative level");
    return value;
  }
</script>

<output>{checked(level)}</output>
