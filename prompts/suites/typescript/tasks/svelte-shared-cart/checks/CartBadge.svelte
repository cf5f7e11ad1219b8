<script>
  let { cart } = $props();
</script>

<p>{cart.count} for {cart.total}</p>
