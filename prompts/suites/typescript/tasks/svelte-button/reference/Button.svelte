<script>
  let { variant = "primary", children, ...rest } = $props();
</script>

<button {...rest} class={[variant, rest.class]}>{@render children?.()}</button>
