import { posix } from 'node:path';
import { groupBy } from '../../host/collections.ts';
import { firstFew } from '../../host/plain-text.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { PATCH } from '../../usage/tooling/file-kinds.ts';
import { listedTool } from '../../usage/tooling/tools.ts';
import { type Detection, type Reach, joined, placeOf } from '../detection.ts';

import type { Workspace } from '../workspace.ts';
import { defaultsWithoutConfig, holdDefaults } from './defaults.ts';
import { holdDiscovery } from './discovery.ts';
import { type ConfigUse, type Entry, entriesFor, entriesIn, siteOf } from './entries.ts';
import { holdKeys } from './keys.ts';
import { holdLoaderOutput, holdProvided } from './loaders.ts';
import { holdLoad, holdLost } from './loads.ts';
import { holdFormat } from './own-format.ts';
import { holdOwnPlugins } from './own-plugins.ts';
import { holdPatch } from './patches.ts';
import { lostRulesInComments } from './rule-comments.ts';
import { holdRules, isRuleOrTable, ruleStepOf } from './rules.ts';
import { type ConfigOutcome, type Pair, Versions, isCompatible, signAt } from './versions.ts';

/**
 * Checks configs against both versions. It covers each config of a moving package, and each mention of one in another
 * tool's config.
 */
export function detectInConfigs(workspace: Workspace): Detection {
  // TypeScript's own options are checked by running the compiler instead.
  const uses = workspace.job.tooling.filter(
    ({ by, isOwn, tool }) => by === 'config' && !(isOwn && tool === 'typescript'),
  );
  // If a tool and one of its parts have the same command, the config is checked against the tool.
  const answers = (use: ConfigUse): boolean =>
    !use.isOwn ||
    use.name === use.target ||
    !uses.some((one) => one.name === use.target && placeOf(one) === placeOf(use));
  const versions = new Versions(workspace);
  const detections = [...groupBy(uses.filter(answers), ({ file }) => file)].flatMap(([file, own]) => {
    if (own[0].tool === PATCH) return own.map((use) => detectionOf(use, [holdPatch(workspace, use)]));
    const entries = own.every(({ load }) => load?.isPragma || load?.isMock) ? [] : entriesIn(versions, file);
    return own.map((use) => {
      const outcomes = outcomesOf(versions, use, entries);
      return outcomes ? { ...detectionOf(use, outcomes), reaches: reachesOf(use, entries ?? []) } : {};
    });
  });
  const symptoms = [...lostRulesInComments(versions), ...defaultsWithoutConfig(versions)];
  workspace.compiler.release();
  return joined([...detections, { symptoms }]);
}

/** Null where the use stays unread. */
function outcomesOf(versions: Versions, use: ConfigUse, entries: Entry[] | null): ConfigOutcome[] | null {
  const { file, name, tool = '', isOwn, target } = use;
  const hosts = listedTool(tool)?.packages ?? [tool];
  const before = versions.seenFrom('before', file, name, [...hosts, target]);
  const after = versions.seenFrom('after', file, name, [...hosts, target]);
  const load = use.load ?? loadAt(versions.workspace, use);
  if (!before) return after ? [{}] : null;
  const host = hosts.map((one) => versions.seenFrom('after', file, one)).find(Boolean);
  if (!after) return isOwn ? null : [holdLost(use, writtenAt(versions.workspace, use), host)];
  const pair: Pair = { before, after };
  if (before.isSameAs(after)) return [{}];
  // If a file has a format that only its tool reads, apm can only check that the tool still looks for it.
  const isOwnFormat = !/\.(?:[cm]?[jt]sx?|json[c5]?|ya?ml|toml)$/.test(file);
  if ((!entries && !isOwnFormat) || (!isOwn && !load)) return null;

  const own = entriesFor(use, entries ?? []);
  const key = entries?.find(({ site, valueSite }) => placeOf(site) === placeOf(use) && site !== valueSite);
  if (load?.isMock) return [holdLoad(versions, pair, use, { ...load, key: '' }, host)];
  if (load && !isOwn) {
    const rules = holdRules(versions, pair, entries ?? [], false);
    // The prefix of a rule names a plugin that something else loads.
    if (key && ruleStepOf(key) > 0) return rules;
    const place = key ? [String(key.path.at(-1))] : [];
    const above = (
      key?.path.slice(0, -1) ?? entries?.find(({ valueSite }) => placeOf(valueSite) === placeOf(use))?.path
    )?.findLast((step) => typeof step === 'string');
    return [
      holdLoad(versions, pair, use, { ...load, key: load.isPragma ? 'environment' : (above ?? '') }, host),
      holdKeys(versions, pair, own, place, true),
      ...(key ? holdMajor(pair, key) : []),
      ...holdLoaderOutput(versions.workspace, pair),
      ...(load.isGlobal ? holdProvided(pair) : []),
      ...rules,
    ];
  }
  const field = posix.basename(file) === 'package.json' ? String(key?.path.at(-1)) : undefined;
  const hasRules = before.filesOf().some((path) => path.includes('/rules/'));
  const settings = own.filter((entry) => !hasRules || !isRuleOrTable(entry));
  const isData = entries !== null && own.every(({ path, value }) => path.length > 0 || typeof value === 'object');
  return [
    holdDiscovery(versions.workspace, pair, use, field),
    ...holdFormat(versions, pair, use),
    ...holdOwnPlugins(versions, pair, use, settings),
    isData ? holdKeys(versions, pair, settings, []) : { open: ['its content'] },
    ...(hasRules || settings.length === 0 || isCompatible(before.root.version, after.root.version)
      ? []
      : holdDefaults(pair, use, settings)),
    ...(hasRules ? holdRules(versions, pair, own, true) : []),
  ];
}

/** A key with a package's name can hold the major version that a compiler should write code for. */
function holdMajor({ before, after }: Pair, { path, value, site }: Entry): ConfigOutcome[] {
  const [named, was, now] = [String(value), before.root.version, after.root.version].map((one) => parseInt(one));
  if (named !== was || was === now) return [];
  const change = { kind: 'setting-refused', name: String(path.at(-1)), value: String(value) } as const;
  return [
    signAt(site, 'possible', change, `This names the major ${was} of ${after.root.name}, which moves to ${now}.`),
  ];
}

function writtenAt(workspace: Workspace, use: ConfigUse): string {
  const text = workspace.mounts.before.read(workspace.pathOf(use.file)) ?? '';
  return /^[^\s'"`,\]}]*/.exec(text.slice(workspace.positionOf(siteOf(use))))?.[0] ?? '';
}

/** Where source code names a package outside an import, the string is the specifier. */
function loadAt(workspace: Workspace, use: ConfigUse): ConfigUse['load'] {
  const specifier = writtenAt(workspace, use);
  return packageNameOf(specifier) === use.name || specifier.includes('node_modules') ? { specifier } : undefined;
}

function detectionOf(use: ConfigUse, outcomes: ConfigOutcome[]): Partial<Detection> {
  const { target } = use;
  const symptoms = outcomes.flatMap(({ signs = [] }) => signs.map((sign) => ({ ...sign, target })));
  const open = [...new Set(outcomes.flatMap((one) => one.open ?? []))].map(
    (name) => name || 'what it takes from elsewhere',
  );
  if (open.length === 0) return { symptoms, checked: [{ ...siteOf(use), target }] };
  const message = `The new version's files neither accept nor refuse ${firstFew(open, 3)}.`;
  const isFamiliar = outcomes.every((one) => one.isFamiliar || !one.open?.length);
  return { symptoms, unchecked: [{ ...siteOf(use), target, reason: 'unconfirmed', message, isFamiliar }] };
}

function reachesOf(use: ConfigUse, entries: Entry[]): Reach[] {
  const { target, name, tool = name } = use;
  const rules = use.isOwn
    ? []
    : entries.filter((entry) => ruleStepOf(entry) > 0 && String(entry.path.at(-1)).includes('/'));
  return [...entriesFor(use, entries), ...rules].flatMap(({ path, site }) => {
    const keys = path.filter((step) => typeof step === 'string');
    const last = path.at(-1);
    const owners = [...keys.slice(-2, -1), tool, 'config', 'options'];
    return typeof last === 'string' ? { ...site, target, name: last.replace(/.*\//, ''), owners } : [];
  });
}
