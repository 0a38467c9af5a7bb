import { format } from 'prettier';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/host/collections.ts';
import { keyLabel } from '../../src/tui/keys/binding.ts';
import { PROMPT_KEYS } from '../../src/tui/keys/prompt.ts';
import { KEYS } from '../../src/tui/keys/table.ts';

const SCREEN_WORDS = {
  select: 'the list',
  export: 'the last step',
  confirm: 'the preview of an apply',
  apply: 'the result of an apply',
  map: 'the impact map',
  versions: 'the version picker',
  transitive: 'transitive packages',
  roots: 'install roots',
  tree: "the inspector's tree",
  diff: 'a preview',
  downloads: 'the list of downloads',
};

function sectionOf(title, bindings) {
  const rows = bindings.map(
    ({ keys, description }) => `| ${keys.map((key) => `\`${keyLabel(key)}\``).join(' ')} | ${description} |`,
  );
  return [`## ${title}`, '', '| Key | Does |', '| --- | --- |', ...rows].join('\n');
}

function titleOf({ screens }) {
  const title = new Intl.ListFormat('en-GB').format(
    screens?.map((name) => SCREEN_WORDS[name] ?? `the ${name}`) ?? ['everywhere'],
  );
  return title[0].toUpperCase() + title.slice(1);
}

test('docs/keys.md is what the key table says (`npm test -- keys-page --update` rewrites it)', async () => {
  const groups = groupBy(
    [...KEYS.filter(({ screens }) => !screens), ...KEYS.filter(({ screens }) => screens)],
    titleOf,
  );
  const page = [
    '<!-- Generated from src/tui/keys/table.ts by `npm test -- keys-page --update`. -->',
    '# Keys',
    'These are the keys of [the session](session.md) and of `apm review`. `?` lists those of the screen in view. A key that can do nothing at the moment is dim in the key bar, and says why when pressed.',
    ...[...groups].map(([title, bindings]) => sectionOf(title, bindings)),
    sectionOf('While typing', PROMPT_KEYS),
  ];
  await expect(await format(page.join('\n\n'), { parser: 'markdown' })).toMatchFileSnapshot('../../docs/keys.md');
});

test('no key has two meanings on one screen', () => {
  const screens = new Set(KEYS.flatMap((binding) => binding.screens ?? []));
  const pairs = KEYS.flatMap((binding) =>
    (binding.screens ?? [...screens]).flatMap((screen) => binding.keys.map((key) => `${screen} ${key}`)),
  );
  expect(pairs.filter((pair, index) => pairs.indexOf(pair) !== index)).toEqual([]);
});
