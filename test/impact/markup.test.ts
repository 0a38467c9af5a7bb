import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const TSCONFIG = { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler' } };
const VUE = lines(
  'export interface Ref<T> { value: T; isRef: true }',
  'export function ref<T>(value: T): Ref<T>;',
  'export interface GlobalComponents {}',
  'export interface ComponentPublicInstance {}',
  'declare global { function defineProps<T>(): T }',
);

function release(types: string, more = {}, files = {}) {
  const names = [...types.matchAll(/export (?:const|class|function) (\w+)/g)].map(([, name]) => name);
  const code = names.map((name) => `export function ${name}() {}`).join('\n');
  return { type: 'module', types: 'index.d.ts', files: { 'index.d.ts': types, 'index.js': code, ...files }, ...more };
}

async function checked(before, after, files, others = {}) {
  const dependencies = { kit: '1.0.0', ...Object.fromEntries(Object.keys(others).map((name) => [name, '1.0.0'])) };
  const project = { 'package.json': { dependencies }, 'tsconfig.json': TSCONFIG, 'main.ts': 'export {};', ...files };
  const report = await (await upgradeOf(before, after, project, others)).run();
  const gaps = report.coverage.unchecked.map(({ file, line, reason }) => `${reason} ${file}:${line}`);
  return { report, outcome: [report.verdicts[0].verdict, ...found(report), ...gaps] };
}

const withVue = { vue: { '1.0.0': release(VUE) } };
const vueKit = (props: string, slots = 'row(scope: { id: number }): any', more = '') =>
  release(
    lines(
      `export class DataList { $props: { ${props} }; $slots: { ${slots} } }`,
      'export function format(value: number): string;',
      more,
    ),
    { peerDependencies: { vue: '*' } },
  );
const PROPS = "size?: 'big' | 'small'; dense?: boolean; modelValue?: number; onPick?: (id: number) => any";
const view = (lang: string) =>
  lines(
    `<script setup${lang}>`,
    "import { ref } from 'vue';",
    "import { DataList, format } from 'kit';",
    'const count = ref(1);',
    '</script>',
    '<template>',
    '  <data-list v-if="count > 0" id="a" class="b"',
    '    size="big"',
    '    dense',
    '    v-model="count"',
    '    @pick="format($event)">',
    '    <template #row="{ id }">',
    '      <p v-for="n in id" :key="n">{{ format(n) }}<br></p>',
    '    </template>',
    '  </data-list>',
    '  <!-- <data-list size="none" /> -->',
    '  <p v-else>{{ format(count) }}</p>',
    '</template>',
  );

test.each([
  ['nothing that it uses', vueKit(`${PROPS}; more?: string`), ['clear']],
  ['a value', vueKit(PROPS.replace('big', 'large')), ['breaks', 'breaking size A.vue:8']],
  ['a prop', vueKit(PROPS.replace('dense', 'compact')), ['review', 'possible dense A.vue:9']],
  ['a model', vueKit(PROPS.replace('Value?: number', 'Value?: string')), ['breaks', 'breaking modelValue A.vue:10']],
  ['an event', vueKit(PROPS.replace('onPick', 'onSelect')), ['review', 'possible pick A.vue:11']],
  ["an event's value", vueKit(PROPS.replace('id: number', 'id: string')), ['breaks', 'breaking format A.vue:11']],
  ['a slot', vueKit(PROPS, 'item(): any'), ['review', 'possible row A.vue:12']],
  ["a slot's value", vueKit(PROPS, 'row(scope: { key: number }): any'), ['breaks', 'breaking id A.vue:12']],
  ['what it needs', vueKit(`${PROPS}; label: string`), ['breaks', 'breaking  A.vue:7']],
])("Vue's markup, where a component changes %s", async (_, after, expected) => {
  const { report, outcome } = await checked(vueKit(PROPS), after, { 'A.vue': view(' lang="ts"') }, withVue);
  expect(outcome.filter((one) => !one.startsWith('unconfirmed'))).toEqual(expected);
  expect(report.findings.flatMap(({ sites }) => sites).filter(({ via }) => via !== 'template')).toEqual([]);
});

test('in JavaScript a refused value is a lead, at its own column whatever the form of the file', async () => {
  const files = { 'A.vue': `\uFEFF${view('').replace('id="a"', 'id="é😀"').replaceAll('\n', '\r\n')}` };
  const { report, outcome } = await checked(vueKit(PROPS), vueKit(PROPS.replace('big', 'large')), files, withVue);
  expect(outcome).toEqual(['review', 'possible size A.vue:8']);
  expect(report.findings[0].sites).toMatchObject([{ column: 5, endColumn: 9 }]);
});

test('a component that becomes generic, and a value that a condition narrows, still fit', async () => {
  const list = (type: string, parameters: string) =>
    `export const List: new ${parameters}(props: { items: ${type}[] }) => { $props: { items: ${type}[] }; $slots: { default(scope: { item: ${type} }): any } };`;
  const row = (type: string) => `export function Row<T>(props: { of: T; name: ${type} }): any;`;
  const { outcome } = await checked(
    release(lines(list('any', ''), row('string | undefined'))),
    release(lines(list('T', '<T>'), row('string'))),
    {
      'A.vue': lines(
        `<script setup lang="ts">import { List, Row } from 'kit'; defineProps<{ users: { name?: string }[] }>();</script>`,
        '<template><List :items="users" v-slot="{ item }">',
        '<Row v-if="item.name" :of="item" :name="item.name" @click="item.name.trim()" />',
        '</List></template>',
      ),
    },
    withVue,
  );
  expect(outcome).toEqual(['clear']);
});

test('a component that a package registers is checked by the types that it adds', async () => {
  const global = "import 'vue'; declare module 'vue' { interface GlobalComponents { KitList: typeof DataList } }";
  const files = {
    'main.ts': "import 'vue'; import { format } from 'kit'; declare const app: any; app.use(format);",
    'A.vue': lines(
      '<script setup lang="ts"></script>',
      '<template><kit-list dense />',
      '<kit-list size="big" /></template>',
    ),
  };
  const [before, after] = [PROPS, PROPS.replace('big', 'large')].map((props) => vueKit(props, '', global));
  expect((await checked(before, after, files, withVue)).outcome).toEqual(['breaks', 'breaking size A.vue:3']);
});

test.each([
  ['a name that no type has', '<template><DataList odd /></template>', 'unknown', 'unconfirmed'],
  ['names that are not written', '<template><DataList v-bind="{}" /></template>', 'unknown', 'unconfirmed'],
  ['an expression that does not parse', '<template><DataList :size="a b" /></template>', 'unknown', 'unread-template'],
  ['a tag that does not end', '<template><DataList size="big', 'unknown', 'unread-template'],
  ['a component without types', '<template><Loose /></template>', 'unknown', 'unread-template'],
])('%s is not clear', async (_, markup, verdict, reason) => {
  const kit = vueKit(PROPS, '', 'export const Loose: any;');
  const script = `<script setup lang="ts">import { ${/Loose|DataList/.exec(markup)} } from 'kit';</script>`;
  const { outcome } = await checked(kit, kit, { 'A.vue': lines(script, markup) }, withVue);
  expect(outcome).toEqual([verdict, `${reason} A.vue:2`]);
});

const svelteKit = (props: string, events: string, option: string) =>
  release(
    lines(
      "export { default as Tabs } from './Tabs.svelte';",
      `export const Menu: { (internals: { brand: true }, props: { item?: (name: ${option}) => any }): {}; z_$$bindings?: '' };`,
      `export function tip(node: Element, text: ${option}): void;`,
    ),
    {},
    {
      'index.js': 'export const Tabs = {}, Menu = {}, tip = () => {};',
      'Tabs.svelte': '<script lang="ts">export let open;</script>',
      'Tabs.svelte.d.ts': `export default class { constructor(options: any); $$prop_def: { ${props} }; $$events_def: { ${events} }; $$slot_def: { default: { at: number } } }`,
    },
  );
const SVELTE = lines(
  `<script lang="ts">import { Menu, Tabs, tip } from 'kit'; let open = true; const all = [{ id: '}' }];</script>`,
  '{#each all as { id }, index (id)}',
  '  {#if index > 0}<Tabs bind:open let:at',
  '    label="{id} of {`${all.length}}`}"',
  '    on:change={() => {}}>{at.toFixed()}</Tabs>',
  '  {:else}{@const text = id.replace(/[}"]/, "")}',
  '    <p use:tip={text}>a < b</p>{/if}',
  '{/each}',
  '{#await Promise.resolve(1) then one}<Menu>{#snippet item(name)}',
  '  {name.trim()}{one}{/snippet}</Menu>{:catch error}{error}{/await}',
  '<style lang="scss">a { b { top: 0 } }</style>',
);

test("Svelte's markup: props, events, actions and snippets", async () => {
  const before = svelteKit('open?: boolean; label?: string', 'change: Event', 'string');
  expect((await checked(before, before, { 'A.svelte': SVELTE })).outcome).toEqual(['clear']);
  const { outcome } = await checked(before, svelteKit('open?: number', '', 'number'), { 'A.svelte': SVELTE });
  expect(outcome).toEqual([
    'breaks',
    'breaking open A.svelte:3',
    'breaking label A.svelte:4',
    'breaking change A.svelte:5',
    'breaking tip A.svelte:7',
    'breaking trim A.svelte:10',
  ]);
});

test("Astro's markup, inside expressions too, against a component that ships as source", async () => {
  const kit = (props: string) =>
    release(
      "export { default as Icon } from './Icon.astro';",
      {},
      {
        'index.js': 'export const Icon = {};',
        'Icon.astro': lines('---', `interface Props { ${props} }`, '---', '<svg />'),
      },
    );
  const files = {
    'a.astro': lines(
      '---',
      "import { Icon } from 'kit';",
      'const all: { name?: string }[] = [];',
      '---',
      "<ul>{all.map((one) => one.name && <li>it's <Icon name={one.name} client:load",
      '  size={1}',
      '  pack="a" /></li><br>)}</ul>',
      '{all && <script>if (1 < 2) { console.log("{") }</script>}',
    ),
  };
  const before = kit('name?: string; size?: number; pack?: string');
  expect((await checked(before, kit('name: string; size?: number; pack?: string'), files)).outcome).toEqual(['clear']);
  expect((await checked(before, kit('name: string; size?: string'), files)).outcome).toEqual([
    'breaks',
    'breaking size a.astro:6',
    'breaking pack a.astro:7',
  ]);
});

test("a Svelte store's value is followed in the script and in the markup", async () => {
  const kit = (name: string) =>
    release(`export const page: { subscribe(run: (value: { ${name}: string }) => void): any };`);
  const files = {
    'A.svelte': lines(
      `<script lang="ts">import { page } from 'kit';`,
      '$: long = $page.path.length > 9;</script>',
      '{long} {$page.path}',
    ),
  };
  expect((await checked(kit('path'), kit('path'), files)).outcome).toEqual(['clear']);
  expect((await checked(kit('path'), kit('url'), files)).outcome).toEqual([
    'breaks',
    'breaking path A.svelte:2 A.svelte:3',
  ]);
});

test('a generic component with members of its own, whose event changes its spelling, is checked and fits', async () => {
  const kit = (event: string, cell: string) =>
    release(
      `export const Grid: (<T>(props: { rows: T[] }) => { __ctx?: { props: { rows: T[]; '${event}'?: (row: T) => any }; slots: { cell(scope: { ${cell}: T }): any } } }) & { install(): void };`,
    );
  const files = {
    'A.vue': lines(
      `<script setup lang="ts">import { Grid } from 'kit';</script>`,
      `<template><Grid :rows="['a']" @row-click="(row) => row.trim()">`,
      '<template #cell="{ row }">{{ row.trim() }}</template></Grid></template>',
    ),
  };
  const before = kit('onRow-click', 'row');
  expect((await checked(before, kit('onRowClick', 'row'), files, withVue)).outcome).toEqual(['clear']);
  expect((await checked(before, kit('onRow-click', 'item'), files, withVue)).outcome).toEqual([
    'breaks',
    'breaking row A.vue:3',
  ]);
});
