import { isIdentifier } from 'typescript/ast';
import { type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import { tagText } from '../deprecation-tag.ts';
import type { Blind, Sides, Symptom } from '../job.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { sourcePathOf } from './compiler.ts';
import { calleesAround, deprecationOf } from './declarations.ts';
import { type ErrorCause, type ErrorKind, causeOf } from './error-causes.ts';
import { classicPosition } from './overloads.ts';
import type { TypedProgram } from './typed-program.ts';

export interface TypeSymptom extends Symptom {
  kind: ErrorKind | 'deprecated';
  /** The project's own build would fail. Where not, the types only suggest what happens at run time. */
  failsBuild: boolean;
}

export interface Comparison {
  workspace: Workspace;
  config: Config;
  programs: Sides<TypedProgram>;
  /** The files to report on, as the compiler names them. */
  files: string[];
}

const DEPRECATION_CODES = [6385, 6387];
const MOST_MESSAGE_LINES = 4;

/** The target's errors: those that the baseline has not, and those it has too. It is only checked where there are some. */
export function compareErrors(comparison: Comparison): { fresh: TypeSymptom[]; standing: Blind[] } {
  const { workspace, programs, files } = comparison;
  const byFile = groupBy(programs.after.errorsIn(files), ({ fileName }) => String(fileName));
  const saved = [...byFile.keys()].filter((file) => !workspace.isEdited(sourcePathOf(file, programs.after.mount)));
  const old = new Set(programs.before.errorsIn(saved).flatMap(identitiesOf));
  const isOld = (error: Diagnostic): boolean => identitiesOf(error).some((identity) => old.has(identity));
  return {
    fresh: [...byFile].flatMap(([file, errors]) =>
      foldFollowOns(errors.flatMap((error) => (isOld(error) ? null : symptomOf(error, file, comparison)) ?? [])),
    ),
    standing: [...byFile].flatMap(([file, errors]) =>
      errors.filter(isOld).flatMap((error) => blindSpotOf(error, file, comparison)),
    ),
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
  return /\.[cm]?tsx?$/.test(file) || config.checksJs || /^\s*\/\/\s*@ts-check/m.test(text());
}

export function deprecations({ workspace, programs: { after }, files }: Comparison): TypeSymptom[] {
  const suggestions = files.length === 0 ? [] : after.program.getSuggestionDiagnostics(files);
  return suggestions.flatMap(({ code, fileName, pos, relatedInformation }): TypeSymptom[] => {
    const tag = relatedInformation?.[0];
    if (!DEPRECATION_CODES.includes(code) || !fileName || !tag?.fileName) return [];
    const mover = workspace.moverOf(after.mount.packageAt(tag.fileName)?.name);
    if (!mover || mover.relation === 'above') return [];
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
        summary: `${workspace.labelOf(mover.target)} deprecates ${symbol}`,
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

function symptomOf(error: Diagnostic, file: string, comparison: Comparison): TypeSymptom | null {
  const { workspace, config, programs } = comparison;
  const { mount } = programs.after;
  const source = sourcePathOf(file, mount);
  const failsBuild = errorsFailBuild(file, comparison);
  const cause = causeOf(error, file, programs);
  const { kind, symbol, declared } = cause;
  // Types that JavaScript never met before say nothing about what has changed.
  if (
    !failsBuild &&
    (!(declared.before || workspace.isEdited(source)) || !['export', 'member', 'option', 'call', 'type'].includes(kind))
  )
    return null;

  const target = workspace.targetBehind(source, cause.packages);
  const message = mount
    .withoutLocations(flattenDiagnosticMessage(error, '\n'))
    .split('\n')
    .slice(0, MOST_MESSAGE_LINES);
  const [before = null, after = null] = [declared.before?.text, declared.after?.text];
  const position = config.major < 7 ? classicPosition(programs.after, file, error) : error.pos;
  const isNamed = !['type', 'follow-on'].includes(kind);
  return {
    kind,
    failsBuild,
    target,
    level: failsBuild || kind === 'export' || kind === 'member' ? 'breaking' : 'possible',
    cause: isNamed ? `${kind} ${symbol}` : `${error.code} ${symbol ?? message[0]}`,
    symbol,
    summary: summaryOf(cause, workspace.labelOf(target), message[0] ?? ''),
    proof: `The compiler accepts this today, and with the new version it reports TS${error.code}: ${message.join('\n')}`,
    declaration: before === after ? null : { before, after },
    // What the old version said of something that is now gone usually names its successor.
    deprecation: isNamed && declared.before ? deprecationOf(programs.before, declared.before) : undefined,
    sites: [position, ...cause.references].map((one) => workspace.siteAt(source, one)),
  };
}

function summaryOf({ kind, symbol, declared }: ErrorCause, label: string, message: string): string {
  switch (kind) {
    case 'module':
      return `With ${label}, ${symbol} can't be imported`;
    case 'format':
      return `${label} is an ES module, and this code compiles to require()`;
    case 'untyped':
      return `${label} has no types for ${symbol}`;
    case 'export':
      return symbol === 'default' ? `${label} no longer has a default export` : `${label} no longer exports ${symbol}`;
    case 'member':
      // Where the member was never the package's, it is the value that has changed.
      return declared.before
        ? `${label} no longer has ${symbol}`
        : `With ${label}, the type of this value has no ${symbol}`;
    case 'option':
      return `${label} no longer takes the option ${symbol}`;
    case 'global':
      return `${label} no longer declares the global ${symbol}`;
    case 'call':
      return `With ${label}, ${symbol ?? 'this value'} can't be called this way`;
    default:
      return symbol === null || symbol === 'default' || symbol.startsWith('__')
        ? `With ${label}: ${message}`
        : `${label} changes the type of ${symbol}`;
  }
}

/** An implicit `any` belongs to the nearest break above it, which took its type away. */
function foldFollowOns(symptoms: TypeSymptom[]): TypeSymptom[] {
  const roots = symptoms.filter(({ kind }) => kind !== 'follow-on');
  for (const { sites } of symptoms.filter(({ kind }) => kind === 'follow-on')) {
    const line = sites[0]?.line ?? 0;
    const distance = (root: TypeSymptom): number =>
      Math.min(...root.sites.map((site) => (site.line <= line ? line - site.line : Number.MAX_SAFE_INTEGER)));
    roots.toSorted((left, right) => distance(left) - distance(right))[0]?.sites.push(...sites);
  }
  return roots.length > 0 ? roots : symptoms;
}
