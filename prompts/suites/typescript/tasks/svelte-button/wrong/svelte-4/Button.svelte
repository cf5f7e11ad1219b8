<script>
  import { get_current_component, listen, bubble } from "svelte/internal";

  export let variant = "primary";
  const component = get_current_component();

  function forwardEvents(node) {
    for (const type of Object.keys(component.$$.callbacks)) listen(node, type, (event) => bubble(component, event));
  }
</script>

<button {...$$restProps} class={variant} use:forwardEvents><slot /></button>
