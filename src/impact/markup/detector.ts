import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { type Detection, type Symptom, joined, lineOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Compilation } from '../types/compilation.ts';
import { sourcePathOf } from '../types/compiler.ts';
import { declaredAt } from '../types/declarations.ts';
import type { TypedProgram } from '../types/typed-program.ts';
import type { MarkupProbe, ProbedTag } from './code.ts';
import { type Compiled, compiledComponent } from './component.ts';
import type { Span } from './tree.ts';
import { outerUses } from './unjudged.ts';

/** What every HTML element accepts. A component may pass these on without declaring them. */
const OF_ANY_ELEMENT = {
  prop: /^(?:(?:data|aria)-.*|class|style|id|title|role|tabindex|lang|dir|hidden|draggable)$/,
  event: /^(?:(?:dbl)?click|contextmenu|scroll|wheel|focus(?:in|out)?|blur|(?:key|mouse|pointer|touch|drag)[a-z]*)$/,
  slot: /^default$/,
};

/**
 * Checks the uses in markup that have types, and finds the props, events and slots that a component no longer has. The
 * compiler's own errors there are already in `reported`.
 */
export function detectInMarkup(compilation: Compilation, reported: Symptom[]): Detection {
  const { mount } = compilation.programs.after;
  const told = new Set(reported.flatMap(({ sites, basis }) => (basis === 'new-types' ? [] : sites.map(lineOf))));
  return joined(
    compilation.files.flatMap((file) => {
      const compiled = compiledComponent(mount, sourcePathOf(file, mount));
      const isChecked = compiled && compiled.pieces.length > 0 && !/^\s*\/\/\s*@ts-nocheck/m.test(compiled.source);
      return isChecked ? inComponent(compilation, file, compiled, told) : [];
    }),
  );
}

function inComponent(
  compilation: Compilation,
  file: string,
  { source, tags, pieces }: Compiled,
  told: Set<string>,
): Detection {
  const { workspace, programs, config } = compilation;
  const { after } = programs;
  const path = sourcePathOf(file, after.mount);
  const siteOf = ({ start, end }: Span): Site => ({ ...workspace.siteAt(path, start, end), via: 'template' });
  const uses = outerUses(workspace.job).filter((use) => !use.isOwn && workspace.pathOf(use.file) === path);
  const untold = after.errorsIn([file]).filter(({ pos }) => !told.has(lineOf(workspace.siteAt(path, pos))));
  const [was, is] = [answersOf(programs.before, file, tags), answersOf(after, file, tags)];
  const found = joined([]);

  for (const tag of tags) {
    const use = uses.find((one) => workspace.positionOf(one) === tag.start);
    const owner = source.slice(tag.start, tag.end);
    const lastName = (pieces.find(({ at }) => at === tag.from.at)?.length ?? 1) - 1;
    const home = declaredAt(after, after.tokenAt(file, tag.from.at + lastName))?.packageName;
    const mover = workspace.moverOf(home);
    const target = use?.target ?? (mover?.relation === 'above' ? undefined : mover?.target);
    const lost = tag.given.filter(({ isTaken, isRefused }) => was.has(isTaken) && is.has(isRefused));
    for (const given of lost) {
      const { kind, name } = given;
      // Vue hands a prop or a listener that it does not know to an element, and an unknown slot is only left out.
      const fails = kind !== 'slot' && !path.endsWith('.vue') && isTypeScriptFile(file) && !config.isLeftOut;
      found.symptoms.push({
        target: target ?? workspace.suspectsFor(path, home ? [home] : [])[0] ?? '',
        level: fails ? 'breaking' : 'possible',
        basis: fails ? 'build' : 'types',
        change: { kind: 'markup-removed', name, owner, what: kind },
        proof: `The types of ${owner} declare the ${kind} ${name} today, and those of the new version do not.`,
        sites: [siteOf(given)],
      });
    }
    if (target === undefined) continue;
    found.reaches.push(
      ...tag.given.map((one) => ({
        ...siteOf(one),
        target,
        name: one.name,
        owners: [owner, owner.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase())],
      })),
    );
    if (!is.has(tag.isTyped)) continue;

    const undeclared = tag.given.find(
      (one) =>
        !is.has(one.isTaken) &&
        !lost.includes(one) &&
        (was.has(one.isTaken) || !OF_ANY_ELEMENT[one.kind].test(one.name)),
    );
    const doubt =
      (undeclared && `The types of ${owner} say nothing of the ${undeclared.kind} ${undeclared.name}.`) ||
      (tag.isOpen && `${owner} is given props, events or slots whose names are not written here.`) ||
      (untold.some(({ pos }) => pos >= tag.from.at && pos < tag.to.at) &&
        `The types of ${owner} do not accept all of this.`);
    if (doubt) found.unchecked.push({ ...siteOf(tag), target, reason: 'unconfirmed', message: doubt });
    else found.checked.push({ ...siteOf(tag), target });
  }

  const doubtful = new Set(untold.map(({ pos }) => lineOf(workspace.siteAt(path, pos))));
  const names = uses.flatMap((use) => {
    const offset = workspace.positionOf(use);
    const piece = pieces.find(
      ({ start, end, as, isMuted }) => !isMuted && as === undefined && start <= offset && offset < end,
    );
    const isName = piece && !doubtful.has(lineOf(use)) && !tags.some(({ start }) => start === offset);
    return isName ? { use, at: piece.at + offset - piece.start } : [];
  });
  const typed = after.areTyped(
    file,
    names.map(({ at }) => at),
  );
  found.checked.push(...names.filter((_, index) => typed[index]).map(({ use }) => use));
  return found;
}

/** The probes that say yes. */
function answersOf(typed: TypedProgram, file: string, tags: ProbedTag[]): Set<MarkupProbe> {
  const probes = tags.flatMap(({ isTyped, given }) => [
    isTyped,
    ...given.flatMap((one) => [one.isTaken, one.isRefused]),
  ]);
  const answers = typed.areTyped(
    file,
    probes.map(({ at }) => at),
  );
  return new Set(probes.filter((_, index) => answers[index]));
}
