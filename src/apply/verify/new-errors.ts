import { groupBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import type { Analysis } from '../../impact/analysis.ts';
import { type Skip, placeOf } from '../../impact/detection.ts';
import type { CompilerError } from '../../impact/job.ts';
import type { Review } from '../../plan-file/plan.schema.ts';
import { isCompiled } from '../../plan-file/source-copy.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Project, ownerFinder } from '../../project/project.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import type { EarlierState } from './earlier-state.ts';

export interface NewErrors {
  errors: CompilerError[];
  /**
   * Errors that also occur with the old versions. Without the source from before the plan, apm can't tell if they are
   * new.
   */
  undated: CompilerError[];
  skipped: Skip[];
}

interface Compared {
  project: Project;
  upgrade: Upgrade;
  earlier: EarlierState;
  /** Edits that are not written yet. */
  overlay?: Map<string, string | null>;
  /** The manifests as they were before the plan. Both sides are compiled with this text. */
  unmoved: Map<string, string>;
}

export const NO_NEW_ERRORS: NewErrors = { errors: [], undated: [], skipped: [] };

/**
 * The ways to recognise an old error after its line has moved, its message has changed, or its file has been renamed.
 */
const LIKENESSES: ((error: CompilerError) => unknown[])[] = [
  ({ file, message, text }) => [file, message, text],
  ({ file, code, text }) => [file, code, text],
  ({ file, message }) => [file, message],
  ({ message, text, inPackage }) => [inPackage, message, text],
];

/** The compiler errors that the project did not have before the plan, whatever they are about. */
export async function newErrors(
  analysis: Analysis,
  { project, upgrade, earlier: { edits }, overlay = new Map(), unmoved }: Compared,
  { findings }: Review,
): Promise<NewErrors> {
  const touched = edits ? [...edits.keys()] : findings.flatMap(({ sites }) => sites.map(({ file }) => file));
  const edited = sortedUnique(touched.filter(isCompiled));
  // A file that no build reads may use globals that nothing declares.
  const wasThere = ({ file, missingName: name }: CompilerError): boolean =>
    edits
      ? (edits.get(file) ?? '').split(/[^\p{ID_Continue}$]+/u).includes(name ?? '')
      : findings.some(({ symbol, sites }) => symbol === name && sites.some((site) => site.file === file));
  const now = await analysis.compile({ upgrade, side: 'after', edited, overlay: new Map([...unmoved, ...overlay]) });
  const found = distinct(now.errors).filter((error) => error.missingName === undefined || wasThere(error));
  if (found.length + now.skipped.length === 0) return NO_NEW_ERRORS;

  // The old side is compiled only for the workspaces with errors or edits. That is not enough if an error lies in a
  // package or a config, which any workspace's build may load.
  const isTraced = now.skipped.length === 0 && found.every(({ file, inPackage }) => !inPackage && isSourceFile(file));
  const ownerOf = ownerFinder(project);
  const owners = sortedUnique([...found.map(({ file }) => file), ...edited].map((file) => ownerOf(file)?.path ?? '.'));
  const workspaces = isTraced ? owners : undefined;
  const then = await analysis.compile({
    upgrade,
    side: 'before',
    edited,
    overlay: new Map([...unmoved, ...(edits ?? [])]),
    workspaces,
  });
  // A config that was already malformed before the plan is not part of any build, so it is no gap.
  const isStanding = ({ reason, name }: Skip): boolean =>
    reason === 'malformed-config' && edits !== null && then.skipped.some((skip) => skip.name === name);
  const skipped = [...now.skipped, ...then.skipped].filter((skip) => !isStanding(skip));
  // A part that is missing on one side would make its errors look new.
  if (skipped.length > 0) return { errors: [], undated: [], skipped };
  const fresh = new Set(unmatched(found, distinct(then.errors)));
  const standing = edits ? [] : found.filter((error) => !fresh.has(error) && !error.inPackage);
  // If the plan's check found that a name breaks, that name had no error before, so its error is new.
  const isKnownNew = (error: CompilerError): boolean =>
    findings.some(
      ({ symbol, sites }) =>
        symbol !== null && error.message.includes(`'${symbol}'`) && sites.some(({ file }) => file === error.file),
    );
  return {
    errors: [...fresh, ...standing.filter(isKnownNew)],
    undated: standing.filter((error) => !isKnownNew(error)),
    skipped: [],
  };
}

/** Several workspaces can load the same declarations. */
function distinct(errors: CompilerError[]): CompilerError[] {
  return uniqueBy(errors, (error) => `${placeOf(error)} ${error.message}`);
}

/** The errors that have no counterpart among the old ones. Each old error accounts for at most one. */
function unmatched(errors: CompilerError[], old: CompilerError[]): CompilerError[] {
  let [open, spare] = [errors, old];
  for (const likeness of LIKENESSES) {
    const keyOf = (error: CompilerError): string => JSON.stringify(likeness(error));
    const alike = groupBy(spare, keyOf);
    open = open.filter((error) => !alike.get(keyOf(error))?.pop());
    spare = [...alike.values()].flat();
  }
  return open;
}
