import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import satisfies from 'semver/functions/satisfies.js';
import { type Job, importSummary } from '../job.ts';
import { resolveModule } from '../../modules/resolve.ts';
import type { LoadObservation } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import { closest, isFunction, walk } from '../../usage/syntax/tree.ts';
import { type Comparison, type RuntimeSymptom, siteOf, throwing } from './comparison.ts';

const REQUIRES_ESM = '^20.19.0 || >=22.12.0';
const CAUSES = {
  'no-package': 'the planned lock no longer puts that package within its reach',
  'no-file': 'the new version has no such file',
  'not-exported': 'the "exports" of the new package.json do not offer it',
};

/** Imports that load today, and would not. */
export function loadChanges(comparison: Comparison): RuntimeSymptom[] {
  const { before, after } = comparison.machines;
  return [...after.observer.loads.values()].flatMap((now) => {
    const was = before.observer.loads.get(now.node);
    const change =
      was && (was.worked || comparison.workspace.isEdited(now.source.path))
        ? (failure(comparison, was, now) ?? formatChange(comparison, was, now))
        : undefined;
    if (!change) return [];
    // A `try` around a `require` is how code copes with several versions.
    const level = now.isGuarded ? 'possible' : change.level;
    return {
      ...change,
      level,
      target: now.target,
      symbol: now.name,
      declaration: null,
      sites: [siteOf(comparison, now)],
    };
  });
}

type Change = Pick<RuntimeSymptom, 'level' | 'cause' | 'summary' | 'proof'>;

function failure(comparison: Comparison, was: LoadObservation, now: LoadObservation): Change | undefined {
  const { target, name, fault, thrown, loader, source } = now;
  const how = fault === 'not-exported' && loader === 'require' ? ' to require()' : '';
  const reason = fault ? CAUSES[fault] + how : thrown && `the new version of that file ${throwing(comparison, thrown)}`;
  if (!reason) return undefined;
  const summary = importSummary(comparison.workspace.labelOf(target), name);
  const cause = `module ${name}`;
  const isForBrowsers =
    fault === 'not-exported' &&
    loader === 'import' &&
    resolveModule(comparison.workspace.mounts.after, source.path, name, 'bundler').kind === 'file';
  if (!isForBrowsers) return { level: 'breaking', cause, summary, proof: `${name} loads today, and ${reason}.` };
  const proof = `Node loads ${name} today, and the "exports" of the new package.json only offer it to bundlers.`;
  return was.worked ? { level: 'possible', cause, summary, proof } : undefined;
}

function formatChange({ workspace }: Comparison, was: LoadObservation, now: LoadObservation): Change | undefined {
  if (now.loader !== 'require' || now.source.loader !== 'require' || !isEsm(now.loaded) || isEsm(was.loaded))
    return undefined;
  const { node } = workspace.job;
  const change = {
    cause: `format ${packageNameOf(now.name)}`,
    summary: `${workspace.labelOf(now.target)} is an ES module, and this code loads it with require()`,
  };
  if (now.loaded && awaitsAtTopLevel(now.loaded)) {
    return { ...change, level: 'breaking', proof: 'It uses top-level await, which require() refuses on every Node.' };
  }
  const support = supportOf(node);
  if (support === 'all') return undefined;
  const stated = node
    ? `the project's ${node.source} says ${node.range}`
    : 'the project does not say which Node it runs on';
  const proof = `require() of an ES module throws before Node 20.19 and 22.12, and ${stated}.`;
  return { ...change, level: support === 'none' ? 'breaking' : 'possible', proof };
}

function isEsm(source: Source | undefined): boolean {
  return source?.program.sourceType === 'module' && source.loader === 'import';
}

/** `>=20` names a major and not 20.0.0, so it leaves the question open. */
export function supportOf(node: Job['node']): 'all' | 'some' | 'none' {
  const lowest = node && minVersion(node.range);
  if (!node || !lowest) return 'some';
  if (satisfies(lowest, REQUIRES_ESM)) return 'all';
  const namesOnlyMajor = !new RegExp(`\\b${lowest.major}\\.\\d`).test(node.range);
  return namesOnlyMajor && intersects(`${lowest.major}.x`, REQUIRES_ESM) ? 'some' : 'none';
}

function awaitsAtTopLevel({ program, text }: Source): boolean {
  let awaits = false;
  if (!text.includes('await')) return false;
  walk(program, (path) => {
    awaits ||= path.node.type === 'AwaitExpression' && !closest(path, ({ node }) => isFunction(node));
  });
  return awaits;
}
