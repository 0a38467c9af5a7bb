import { expect, test } from 'vitest';
import { BIN } from '../support/apm.ts';
import { contentsOf } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { openTerminal } from '../support/terminal.ts';
import { PACKAGES, installed, published } from './shop.ts';

const registry = await startRegistry(PACKAGES);
const shop = await installed('pnpm12', registry);
const files = contentsOf(shop);
const NEWER = { web: { '1.1.0': { ...PACKAGES.web['1.0.0'], dependencies: { log: '^1.0.0', tiny: '1.0.0' } } } };
registry.publish(NEWER);
const open = (...args) => openTerminal(process.execPath, [BIN, ...args], { cwd: shop, columns: 120, rows: 40 });

test('apm inspect goes down to an export, previews a removal, and changes the context', async () => {
  const terminal = open('inspect');
  await terminal.shows(/chart +dynamic/, /web +static/);
  terminal.press('G', 'd');
  await terminal.shows('Remove web', 'REMOVED', 'web-cli');
  terminal.press('enter');
  expect(await terminal.shows('As if: Remove web', /chart +dynamic/)).not.toMatch(/▸ web/);
  terminal.press('esc');
  await terminal.shows('REMOVED');
  terminal.press('esc');
  await terminal.shows(/web +static/);

  terminal.press('G', 'right');
  await terminal.shows('▸ web@1.0.0');
  terminal.press('down', 'right', 't');
  await terminal.shows('▸ index.js', 'Project root → web@1.0.0', 'Tokens by gpt-tokenizer');
  terminal.press('/index.js', 'enter', 'right');
  await terminal.shows(/^ +serve +static/m, 'src/main.ts:1');
  terminal.press('down', 'down');
  await terminal.shows('Aggregate only', '4 │ function stop() {');

  terminal.press('c', 'backspace', 'backspace', 'backspace', 'backspace', 'browser', 'enter');
  await terminal.shows('on disk · ', 'under browser');
  terminal.press('w');
  await terminal.shows('Stages', 'Each other context could add');
  terminal.press('q');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(contentsOf(shop)).toEqual(files);
});

test('i opens the tree from the list, and the plan shows its change in cost', async () => {
  const terminal = open();
  await terminal.shows(/web +1\.0\.0 +1\.1\.0/);
  terminal.press('i');
  await terminal.shows(/❯ +▸ web +static/);
  terminal.press('esc');
  await terminal.shows('Nothing selected');
  terminal.press('space', 'enter');
  const freed = published(PACKAGES, 'web@1.0.0', 'web-cli@1.0.0') - published(NEWER, 'web@1.1.0');
  await terminal.shows('Ready', new RegExp(`Change on disk +~?-${freed} B`));
  terminal.press('/cost', 'enter', 'i');
  await terminal.shows('The plan', 'REMOVED', 'web 1.0.0 → 1.1.0');
  terminal.press('q');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
});
