export { embed } from "./mounting.svelte";
