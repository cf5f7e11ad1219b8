<script>
  let { item } = $props();
</script>

<li>{item.name}: {item.price} EUR</li>
