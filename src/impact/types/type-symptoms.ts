import { isIdentifier } from 'typescript/ast';
import { type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { tagText } from '../deprecation-tag.ts';
import type { Site } from '../findings.schema.ts';
import type { Blind, Sides, Symptom } from '../job.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { sourcePathOf } from './compiler.ts';
import { calleesAround, deprecationOf } from './declarations.ts';
import { type ErrorCause, type ErrorKind, causeOf, fateOfMember } from './error-causes.ts';
import { foldFollowOns } from './follow-ons.ts';
import { type Recompile, classicErrors } from './overloads.ts';
import { causeKeyOf, summaryOf } from './summaries.ts';
import type { TypedProgram } from './typed-program.ts';

export interface TypeSymptom extends Symptom {
  kind: ErrorKind | 'deprecated';
  /** The project's own build would fail. Where not, the types only suggest what happens at run time. */
  failsBuild: boolean;
  /** Only the new types lack it, and today's are silent, so it counts only where the real code suggests the same. */
  needsSecond?: boolean;
  /** The names of the calls that it is an argument of. */
  callees?: Site[];
}

export interface Comparison {
  workspace: Workspace;
  config: Config;
  programs: Sides<TypedProgram>;
  /** The files to report on, as the compiler names them. */
  files: string[];
  /** Against the target. */
  recompile: Recompile;
}

const DEPRECATION_CODES = [6385, 6387];
const TELLING_IN_JAVASCRIPT: ErrorKind[] = ['export', 'option', 'call', 'type'];
const MOST_MESSAGE_LINES = 4;
/** The compiler cuts a long type anywhere, and what is left of a path would depend on where the project lies. */
const CUT_PATH = /import\("[^"'\n]*\.\.\.(?=')/g;

/** The target's errors: those that the baseline has not, and those it has too. It is only checked where there are some. */
export function compareErrors(comparison: Comparison): { fresh: TypeSymptom[]; standing: Blind[] } {
  const { workspace, config, programs, files, recompile } = comparison;
  const errors = programs.after.errorsIn(files);
  const failing = [...new Set(errors.map(({ fileName }) => String(fileName)))];
  const saved = failing.filter((file) => !workspace.isEdited(sourcePathOf(file, programs.after.mount)));
  const old = new Set(programs.before.errorsIn(saved).flatMap(identitiesOf));
  const isOld = (error: Diagnostic): boolean => identitiesOf(error).some((identity) => old.has(identity));
  const fresh = errors.filter((error) => !isOld(error));
  const placed = parseInt(config.version) < 7 ? classicErrors(fresh, programs.after, recompile) : fresh;
  const reported = placed.flatMap((error) => {
    const cause = causeOf(error, String(error.fileName), programs);
    const symptom = symptomOf(error, cause, comparison);
    return symptom ? [{ error, symptom, isExplained: cause.packages.some((name) => workspace.moverOf(name)) }] : [];
  });
  return {
    fresh: [
      ...foldFollowOns(
        reported.filter(({ symptom }) => !symptom.needsSecond),
        programs.after,
      ),
      ...reported.map(({ symptom }) => symptom).filter(({ needsSecond }) => needsSecond),
    ],
    standing: errors.filter(isOld).flatMap((error) => blindSpotOf(error, String(error.fileName), comparison)),
  };
}

/** A use of a moving package that fails with both versions is no finding, and no proof that it will work either. */
function blindSpotOf(error: Diagnostic, file: string, comparison: Comparison): Blind[] {
  const { workspace, programs } = comparison;
  if (!errorsFailBuild(file, comparison)) return [];
  const mover = causeOf(error, file, programs)
    .packages.map((name) => workspace.moverOf(name))
    .find((one) => one && one.relation !== 'above');
  if (!mover) return [];
  const site = workspace.siteAt(sourcePathOf(file, programs.after.mount), error.pos);
  const message = `The compiler reports TS${error.code} here with both versions.`;
  return [{ target: mover.target, reason: 'error-in-both', message, ...site }];
}

function errorsFailBuild(file: string, { config, programs: { after } }: Comparison): boolean {
  const text = (): string => after.mount.read(sourcePathOf(file, after.mount)) ?? '';
  return isTypeScriptFile(file) || config.checksJs || /^\s*\/\/\s*@ts-check/m.test(text());
}

export function deprecations({ workspace, programs: { after }, files }: Comparison): TypeSymptom[] {
  const suggestions = files.length === 0 ? [] : after.program.getSuggestionDiagnostics(files);
  return suggestions.flatMap(({ code, fileName, pos, relatedInformation }): TypeSymptom[] => {
    const tag = relatedInformation?.[0];
    if (!DEPRECATION_CODES.includes(code) || !fileName || !tag?.fileName) return [];
    const owner = after.mount.packageAt(tag.fileName);
    const mover = workspace.moverOf(owner?.name);
    if (!mover || mover.relation === 'above') return [];
    const label = workspace.labelOf(mover.target);
    const subject = mover.relation === 'below' ? `With ${label}, ${owner?.name}` : label;
    const token = after.tokenAt(fileName, pos);
    const symbol = (token && isIdentifier(token) ? token : calleesAround(token)[0])?.getText() ?? 'this';
    const deprecation = tagText(after.mount.read(tag.fileName)?.slice(tag.pos, tag.end + 4000) ?? '');
    return [
      {
        kind: 'deprecated',
        failsBuild: false,
        target: mover.target,
        level: 'deprecated',
        cause: `${symbol} ${deprecation}`,
        symbol,
        summary: `${subject} deprecates \`${symbol}\``,
        proof: `Its declaration is marked @deprecated${deprecation ? `: ${deprecation}` : '.'}`,
        deprecation,
        declaration: null,
        sites: [workspace.siteAt(sourcePathOf(fileName, after.mount), pos)],
      },
    ];
  });
}

/** An error is the same one where it starts at the same place, or has the same code on the same line. */
function identitiesOf({ fileName, pos, code, startPosition }: Diagnostic): string[] {
  return [`${fileName}@${pos}`, `${fileName}:${startPosition?.line ?? pos}:${code}`];
}

function symptomOf(error: Diagnostic, cause: ErrorCause, comparison: Comparison): TypeSymptom | null {
  const file = String(error.fileName);
  const { workspace, programs } = comparison;
  const { mount } = programs.after;
  const source = sourcePathOf(file, mount);
  const failsBuild = errorsFailBuild(file, comparison);
  const { kind, symbol, declared } = cause;
  const isEdited = workspace.isEdited(source);
  const fate = !failsBuild && kind === 'member' ? fateOfMember(error, file, programs) : undefined;
  // Types that JavaScript never met before say nothing about what has changed.
  const isTelling = fate ? fate !== 'open' : (declared.before || isEdited) && TELLING_IN_JAVASCRIPT.includes(kind);
  if (!failsBuild && !isTelling) return null;

  const target = workspace.targetBehind(source, cause.packages);
  const message = mount
    .withoutLocations(flattenDiagnosticMessage(error, '\n'))
    .replace(CUT_PATH, 'import(...')
    .split('\n')
    .slice(0, MOST_MESSAGE_LINES);
  const [before = null, after = null] = [declared.before?.text, declared.after?.text];
  const isNamed = !['type', 'follow-on'].includes(kind);
  return {
    kind,
    failsBuild,
    needsSecond: fate === 'absent' && !isEdited,
    callees: calleesAround(programs.after.tokenAt(file, error.pos), 'function').map((name) =>
      workspace.siteAt(source, name.getStart()),
    ),
    target,
    level: failsBuild || kind === 'export' || kind === 'member' ? 'breaking' : 'possible',
    cause: causeKeyOf(cause, error.code, message[0] ?? ''),
    symbol,
    summary: summaryOf(cause, workspace.labelOf(target), message[0] ?? ''),
    proof: `The compiler accepts this today, and with the new version it reports TS${error.code}: ${message.join('\n')}`,
    declaration: before === after ? null : { before, after },
    // What the old version said of something that is now gone usually names its successor.
    deprecation: isNamed && declared.before ? deprecationOf(programs.before, declared.before) : undefined,
    sites: [error.pos, ...cause.references].map((one) => workspace.siteAt(source, one)),
  };
}
