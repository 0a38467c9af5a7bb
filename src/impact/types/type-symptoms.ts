import { type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import { resolveModule } from '../../modules/resolve.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { confirmed, isPlain } from '../build/second-opinion.ts';
import { type Detection, type Symptom, type Unchecked, tagNote } from '../detection.ts';
import { layBlame } from './blame.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { calleesAround, deprecationOf, specifierOf } from './declarations.ts';
import {
  type ErrorCause,
  type ErrorKind,
  causeOf,
  fateOfMember,
  isPlainArgumentElsewhere,
  kindOf,
  portable,
  rootOf,
  unfitKeyOf,
} from './error-causes.ts';
import { changeOf } from './error-changes.ts';
import { type Reported, foldFollowOns } from './follow-ons.ts';
import { isInferredFromOthers } from './inferred-arguments.ts';
import { isNeeded } from './needs.ts';
import { classicErrors, refuseOneCall, restsOnGuessedOverload } from './overloads.ts';
import { furtherUnknownKeys } from './unknown-keys.ts';

const TELLING_IN_JAVASCRIPT: ErrorKind[] = ['export', 'option', 'call', 'type'];
const NODE_TYPES = '@types/node';
const LOOSE_SPREAD = 2556;
/** A type that has become `unknown` says nothing new about the value. */
const OF_UNKNOWN_VALUE = /^(?:Type|Argument of type) 'unknown' is not assignable/;
const FORGOTTEN_AWAIT = 2773;
const MOST_MESSAGE_LINES = 4;

/**
 * Splits the errors after the upgrade into new ones and existing ones. Today's program is only compiled if there are
 * any.
 */
export function compareErrors(compilation: Compilation): Pick<Detection, 'symptoms' | 'unchecked'> {
  const { workspace, config, programs, files, errorsOn } = compilation;
  const { before, after } = programs;
  const errors = after.errorsIn(files);
  const failing = [...new Set(errors.map(({ fileName }) => String(fileName)))];
  const saved = failing.filter((file) => !workspace.isEdited(sourcePathOf(file, after.mount)));
  const old = new Set(before.errorsIn(saved).flatMap(identitiesOf));
  const isOld = (error: Diagnostic): boolean => identitiesOf(error).some((identity) => old.has(identity));

  const fresh = errors.filter((error) => !isOld(error));
  // A probe needs one sure error, and neither the others nor who is to blame.
  const sure =
    workspace.isProbe &&
    fresh.find((one) => isPlain(one, config) && errorsFailBuild(String(one.fileName), compilation));
  const answer = sure && reportOf(sure, compilation);
  if (answer) return { symptoms: [answer.symptom], unchecked: [] };
  const isClassic = parseInt(config.version) < 7;
  const placed = isClassic ? classicErrors(fresh, after, (some, edited) => errorsOn(after.mount, some, edited)) : fresh;
  const keys = config.allowsUnknownKeys ? [] : furtherUnknownKeys(fresh, placed, programs);
  // No release takes a call with a key that each of its overloads refuses.
  const isSure = (error: Diagnostic): boolean =>
    isPlain(error, config) || keys.some(({ hiddenBy }) => refuseOneCall(error, hiddenBy, after));
  const all = [...confirmed(placed, compilation, isSure), ...keys].flatMap((one) => reportOf(one, compilation) ?? []);
  const reported = all.filter(({ error, symptom }) => {
    // Such a call fails for that key, whatever the compiler says of its last overload.
    const key = keys.find(({ hiddenBy }) => refuseOneCall(error, hiddenBy, after));
    const cause = all.find((one) => one.error === key);
    cause?.symptom.sites.push(...symptom.sites);
    return !cause;
  });
  const needsSecond = ({ symptom }: Reported): boolean => symptom.basis === 'new-types';
  const causes = [
    ...foldFollowOns(
      reported.filter((one) => !needsSecond(one)),
      after,
    ),
    ...reported.filter(needsSecond),
  ];
  layBlame(
    causes.filter(({ suspects, symptom }) => suspects.length !== 1 && symptom.basis === 'build'),
    compilation,
  );
  return {
    symptoms: causes.map(({ symptom }) => symptom),
    unchecked: errors.filter(isOld).flatMap((error) => blindSpotOf(error, compilation)),
  };
}

/**
 * An error is the same one where it starts at the same place. One about a value may start elsewhere on its line, while
 * each missing name has an error of its own.
 */
function identitiesOf(error: Diagnostic): string[] {
  const { fileName, pos, code, startPosition } = error;
  const isAboutName = ['export', 'member', 'global'].includes(kindOf(error));
  return [`${fileName}@${pos}`, ...(isAboutName ? [] : [`${fileName}:${startPosition?.line ?? pos}:${code}`])];
}

/** A use that fails to compile with both versions is not a finding, but it has not been checked either. */
function blindSpotOf(error: Diagnostic, compilation: Compilation): Unchecked[] {
  const { workspace, programs } = compilation;
  const file = String(error.fileName);
  if (!errorsFailBuild(file, compilation)) return [];
  const mover = causeOf(error, file, programs)
    .packages.map((name) => workspace.moverOf(name))
    .find((one) => one && one.relation !== 'above');
  if (!mover) return [];
  const site = workspace.siteAt(sourcePathOf(file, programs.after.mount), error.pos, error.end);
  const message = `The compiler reports TS${error.code} here with both versions.`;
  return [{ target: mover.target, reason: 'error-in-both', message, ...site }];
}

function errorsFailBuild(file: string, { config, programs: { after } }: Compilation): boolean {
  const text = (): string => after.mount.read(sourcePathOf(file, after.mount)) ?? '';
  if (config.isLeftOut) return false;
  return isTypeScriptFile(file) || config.checksJs || /^\s*\/\/\s*@ts-check/m.test(text());
}

function reportOf(error: Diagnostic, compilation: Compilation): Reported | null {
  const { workspace, programs } = compilation;
  const { mount } = programs.after;
  const file = String(error.fileName);
  const source = sourcePathOf(file, mount);
  const failsBuild = errorsFailBuild(file, compilation);
  const cause = causeOf(error, file, programs);
  const { kind, declared, packages, references } = cause;
  const isEdited = workspace.isEdited(source);
  const isUnchecked = !failsBuild && !isTypeScriptFile(file);
  const fate = isUnchecked && kind === 'member' ? fateOfMember(error, file, programs) : undefined;
  // In JavaScript, errors from types that the old version did not have show no change in behaviour.
  const isTraced = declared.before || (isEdited && packages.some((name) => workspace.moverOf(name)));
  // Nor does Node change with a copy of its types that some package brings along.
  const owner = (declared.before ?? declared.after)?.packageName;
  const isAboutNode = owner === NODE_TYPES && workspace.moverOf(owner)?.relation === 'below';
  const isTelling =
    !isAboutNode &&
    (fate ? fate !== 'open' && (isTraced || !isEdited) : isTraced && TELLING_IN_JAVASCRIPT.includes(kind));
  if (isUnchecked && !isTelling) return null;

  if (isUnchecked && (kind === 'type' || kind === 'option') && isInferredFromOthers(error, programs.after)) return null;

  const token = programs.after.tokenAt(file, error.pos);
  if (!failsBuild && token && kind === 'member' && restsOnGuessedOverload(token, programs.after)) return null;
  if (isUnchecked && (error.code === LOOSE_SPREAD || OF_UNKNOWN_VALUE.test(rootOf(error).text))) return null;
  // An edited file has no baseline, so it can't show that the project's own call was like this before.
  if (isUnchecked && isEdited && isPlainArgumentElsewhere(error, programs.after)) return null;
  const lines = portable(flattenDiagnosticMessage(error, '\n'), mount).split('\n');
  const lacksAwait = error.relatedInformation?.some(({ code }) => code === FORGOTTEN_AWAIT) === true;
  const said = {
    lacksAwait,
    key: unfitKeyOf(error),
    code: error.code,
    message: lines[0] ?? '',
    root: portable(rootOf(error).text, mount),
  };
  const [before = null, after = null] = [declared.before?.text, declared.after?.text];
  const isGone = kind === 'export' || kind === 'member';
  const throws =
    isGone &&
    token !== undefined &&
    ((specifierOf(token) !== undefined && !isTypeScriptFile(file)) || [token, ...references].some(isNeeded));
  // If a module of a package fails to load, that package is to blame.
  const loaded = cause.module === undefined ? undefined : workspace.moverOf(packages[0]);
  const suspects = loaded?.relation === 'itself' ? [loaded.target] : workspace.suspectsFor(source, packages, true);
  // The innermost reasons say what to mend.
  const telling = [...lines.slice(0, 1), ...lines.slice(1).slice(1 - MOST_MESSAGE_LINES)].map(
    (line, depth) => '  '.repeat(depth) + line.trimStart(),
  );
  const symptom: Symptom = {
    target: suspects[0] ?? '',
    level: failsBuild || throws ? 'breaking' : 'possible',
    basis: failsBuild ? 'build' : fate === 'absent' && !isEdited ? 'new-types' : 'types',
    change: changeOf(cause, said, token),
    proof: isBehindExports(cause, source, compilation)
      ? `Only the new version's \`exports\` lead to it, and your tsconfig's moduleResolution does not read those (TS${error.code}). Set it to bundler or nodenext.`
      : `The compiler accepts this today, and with the new version it reports TS${error.code}: ${telling.join('\n')}`,
    declaration: before === after ? null : { before, after },
    // The old version's deprecation note usually names the replacement.
    note: tagNote(kind !== 'type' && declared.before ? deprecationOf(programs.before, declared.before) : undefined),
    sites: [
      workspace.siteAt(source, error.pos, error.end),
      ...(kind === 'export' ? references : []).map((node) => workspace.siteAt(source, node.getStart(), node.end)),
    ],
    callees: calleesAround(token, 'function').map((name) => workspace.siteAt(source, name.getStart())),
  };
  return { error, symptom, suspects, isExplained: packages.some((name) => workspace.moverOf(name)) };
}

function isBehindExports({ kind, symbol }: ErrorCause, file: string, { config, programs }: Compilation): boolean {
  if (kind !== 'module' || symbol === null || config.options.resolvePackageJsonExports !== false) return false;
  return resolveModule(programs.after.mount, file, symbol, 'import').kind === 'file';
}
