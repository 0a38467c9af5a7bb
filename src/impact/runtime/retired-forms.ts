import { remembered } from '../../host/collections.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { type Symptom, tagNote } from '../detection.ts';
import type { Side } from '../job.ts';
import { Audition, WARNS } from '../symbolic/audition.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { findCell } from '../symbolic/properties.ts';
import { type Content, Shape, UNKNOWN, Unknown, type Value, isCallable, typeOf } from '../symbolic/values.ts';
import { writtenArguments } from './call-pair.ts';
import { type Executions, oneLine, shortName, siteOf } from './executions.ts';

interface Invocation {
  callee: Shape;
  self: Value;
  args: Value[];
}

/** The warning or the special string that tells one form of a call from the others. */
interface Form extends Pick<Symptom, 'proof' | 'note'> {
  mark: string;
}

/** A warning that also comes with each of these is not about the arguments. */
const OTHER_ARGUMENTS = [[], [UNKNOWN, UNKNOWN, UNKNOWN]];
const SPECIAL_STRING = /^[a-z][\w-]+$/i;

/** Calls whose arguments today's code warns of or treats specially, where a new major has no trace of that. */
export function retiredForms(runs: Executions): Symptom[] {
  const known = new Map<Shape, Map<string, Form | undefined>>();
  return Array.from(runs.machines.after.observer.calls.values()).flatMap((call): Symptom | [] => {
    const { node, source, target } = call;
    if (call.thrown || call.fault || node.type === 'NewExpression' || !runs.crossesMajor(target)) return [];
    const [was, now] = [invocationOf(runs, 'before', call), invocationOf(runs, 'after', call)];
    if (!was || !now) return [];
    const code = was.callee.closure?.scope.source.text ?? '';
    const isQuoted = (arg: Content): boolean =>
      typeof arg === 'string' && SPECIAL_STRING.test(arg) && [`'${arg}'`, `"${arg}"`].some((one) => code.includes(one));
    const outline = (arg: Value): unknown =>
      arg instanceof Shape ? [arg.kind, ...arg.cells.keys()] : isQuoted(arg) ? arg : [typeOf(arg), Boolean(arg)];
    const forms = remembered(known, was.callee, () => new Map<string, Form | undefined>());
    const form = remembered(forms, JSON.stringify(was.args.map(outline)), () =>
      was.args.some(isQuoted) || WARNS.test(code) ? retiredForm(runs, target, was, now) : undefined,
    );
    if (!form) return [];
    const path = shortName(call.name);
    const name = path.split('.').at(-1) ?? path;
    const { mark, ...said } = form;
    return {
      target,
      level: 'possible',
      basis: 'code',
      change: { kind: 'behaviour-changed', name, owner: null, path, isOfInput: true, form: mark },
      sites: [siteOf(runs, { node: 'property' in node.callee ? node.callee.property : node, source })],
      ...said,
    };
  });
}

/** A callback's parameter is recognised by its name among the package's prototypes. */
function invocationOf({ machines, kinds }: Executions, side: Side, { node }: CallObservation): Invocation | undefined {
  const m = machines[side];
  const call = m.observer.calls.get(node);
  const args = call && writtenArguments(call);
  if (!call || !args) return undefined;
  if (isCallable(call.callee)) return { callee: call.callee, self: call.self, args };
  const member = 'property' in node.callee ? m.observer.members.get(node.callee.property) : undefined;
  if (!(member?.owner instanceof Unknown) || !member.origin?.isParameter) return undefined;
  const kind = kinds[side].namesakesOf(member).find((one) => findCell(m, one, member.name));
  const callee = kind && findCell(m, kind, member.name)?.content;
  if (!kind || !isCallable(callee)) return undefined;
  return { callee, self: Object.assign(m.object(), { proto: kind, open: true }), args };
}

function retiredForm(runs: Executions, target: string, was: Invocation, now: Invocation): Form | undefined {
  const { before, after } = runs.machines;
  const today = (args: Value[]): Audition => new Audition(before, was.callee, was.self, args);
  const { certain, recognised } = today(was.args);
  const vocabulary = runs.vocabularies.after(target);
  const isSaid = (text: string): boolean =>
    text.split('…').every((part) => vocabulary.says(new RegExp(literalPattern(part))));
  if (certain.length > 0 && !certain.some(isSaid)) {
    const mark = oneLine(certain.join(' Or: '));
    const isOfForm = OTHER_ARGUMENTS.some((args) => String(today(args).certain) !== String(certain));
    const { heard } = new Audition(after, now.callee, now.self, now.args);
    const proof =
      "Today's code warns of such arguments. The new version's has lost that warning, so it may no longer take them.";
    if (isOfForm && ![...heard].some((text) => isReworded(mark, text))) return { mark, proof, note: tagNote(mark) };
  }
  const mark = [...recognised].find(
    (text) => was.args.includes(text) && SPECIAL_STRING.test(text) && !vocabulary.spells(text),
  );
  const proof = `Today's code tests this argument for '${mark}', and the new version's code has that word nowhere.`;
  return mark === undefined ? undefined : { mark, proof };
}

/** Whether most words of the new warning are in the old one. */
function isReworded(old: string, fresh: string): boolean {
  const words = fresh.toLowerCase().match(/\w{3,}/g) ?? [];
  return words.filter((word) => old.toLowerCase().includes(word)).length * 2 >= words.length;
}
