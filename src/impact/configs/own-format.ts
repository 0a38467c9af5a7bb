import { supportOf } from '../runtime/load-changes.ts';
import { isEsModule } from '../runtime/node-rules.ts';
import type { ConfigUse } from './entries.ts';
import { type ConfigOutcome, type Pair, type Versions, isCompatible, signAt } from './versions.ts';

/** A tool says this where it leaves its config to Node, and no longer compiles it first. */
const LEFT_TO_NODE = /\bload(?:ing)? (?:your|the) config\w*(?: file)? as (?:CommonJS|CJS)\b/i;

/** Whether Node itself can load a config that is written as an ES module, once the tool asks it to. */
export function holdFormat(versions: Versions, { before, after }: Pair, { file }: ConfigUse): ConfigOutcome[] {
  if (!file.endsWith('.js') || isCompatible(before.root.version, after.root.version)) return [];
  const { workspace } = versions;
  const path = workspace.pathOf(file);
  const program = versions.interpretOwn(path)?.source.program;
  if (program?.sourceType !== 'module') return [];
  const imports = program.body.filter((one) => one.type === 'ImportDeclaration');
  const json = imports.filter(({ source, attributes }) => source.value.endsWith('.json') && !attributes?.length);
  const support = isEsModule(after.mount, path) ? 'all' : supportOf(workspace.job.node);
  const said = (json.length > 0 || support !== 'all') && after.find('Common', LEFT_TO_NODE);
  if (!said || before.find('Common', LEFT_TO_NODE)) return [];

  const cause =
    json.length > 0
      ? 'Node refuses to import JSON without an attribute'
      : 'Node before 20.19 and 22.12 takes this file for CommonJS';
  const proof = `The new version has Node load this config as it is (${said.file}), and ${cause}.`;
  const level = json.length > 0 || support === 'none' ? 'breaking' : 'possible';
  const starts = [...(support === 'all' ? [] : [0]), ...json.map(({ start }) => start ?? 0)];
  return starts.map((start) =>
    signAt(
      { ...workspace.siteAt(path, start), via: 'config' },
      level,
      { kind: 'module-unloadable', name: file },
      proof,
    ),
  );
}
