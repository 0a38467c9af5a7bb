<script lang="ts">
  import { Dialog, Switch, Separator, Progress } from 'bits-ui';
  import { Check } from 'lucide-svelte';
  let open = false;
  let items = [{ id: 1, n: 'a' }];
</script>

<Dialog.Root bind:open closeOnEscape={false}>
  <Dialog.Trigger asChild let:builder>
    <button use:builder.action {...builder}>Open</button>
  </Dialog.Trigger>
</Dialog.Root>
{#each items as { id, n }, i (id)}
  {#if i > 0}<Separator.Root orientation="vertical" />{:else}{n}{/if}
{:else}
  <Check size={12} class="a {open}" />
{/each}
<Switch.Root checked={open} on:click={(e) => console.log(e)} />
<Progress.Root value={3} max={10} />
