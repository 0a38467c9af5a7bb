import type { Function as FunctionNode, Node } from '@babel/types';
import { literalPattern } from '../../host/plain-text.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import { isClass } from '../symbolic/calls.ts';
import { outlineOf } from '../symbolic/declarations.ts';
import { type Override, textOf } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';
import { type Content, isCallable } from '../symbolic/values.ts';
import { type Executions, holderName, signatureOf, siteOf } from './executions.ts';

interface Method {
  node: FunctionNode;
  source: Source;
  parameters: Node[];
}

/** The project's functions that take the place of a package's method, where the package now calls that otherwise. */
export function overrideChanges(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  return [...after.observer.overrides.values()].flatMap((now): Symptom | [] => {
    const { target, name } = now;
    const was = before.observer.overrides.get(now.node);
    const proof = was && differenceOf(runs, was, now);
    if (!was || !proof) return [];
    const owner = holderName(before, was.inherited.closure?.holder, name);
    return {
      target,
      level: 'possible',
      basis: 'names',
      change: { kind: 'behaviour-changed', name, owner, path: name, isOfInput: true },
      proof: `This takes the place of the package's ${name}. ${proof}`,
      declaration: { before: signatureOf(was.inherited), after: signatureOf(now.inherited) },
      sites: [siteOf(runs, now)],
    };
  });
}

function differenceOf(runs: Executions, was: Override, now: Override): string | undefined {
  const [own, old, fresh] = [now.method, was.inherited, now.inherited].map(methodOf);
  if (!own || !old || !fresh) return undefined;
  const kept = fresh.parameters.length;
  const takesAny = outlineOf(fresh.node, fresh.source).usesArguments || fresh.parameters.at(-1)?.type === 'RestElement';
  const readsMore = own.parameters.slice(kept, old.parameters.length).some((one) => isRead(own, one));
  // A method need not declare all that its callers give it.
  const callWithMore = new RegExp(
    `\\.${literalPattern(now.name)}(?:\\.(?:call|apply|bind)\\b|\\((?:(?:(?:[^(){},]|\\([^()]*\\)|\\{[^{}]*\\})*,){${kept}}\\s*[^\\s)]|\\.{3}))`,
  );
  if (readsMore && !takesAny && !runs.vocabularies.after(now.target).says(callWithMore))
    return `It reads ${own.parameters.length} arguments, and the new version's takes ${kept}.`;

  const index = fresh.parameters.findIndex((parameter, at) => {
    const keys = parameter.type === 'ObjectPattern' ? parameter.properties.map((one) => 'key' in one && one.key) : [];
    const names = keys.flatMap((key) => (key && keyName(key)) || []);
    const [before, mine] = [old.parameters[at], own.parameters[at]];
    if (names.length === 0 || !before || !mine) return false;
    return isRead(old, before) && isRead(own, mine) && isPlain(old, before, names) && isPlain(own, mine, names);
  });
  return index < 0 ? undefined : `The new version's takes an object as argument ${index + 1}, and today's does not.`;
}

function methodOf(value: Content): Method | undefined {
  const closure = isCallable(value) ? value.closure : undefined;
  if (!closure || isClass(closure.node)) return undefined;
  const { node, scope } = closure;
  return { node, source: scope.source, parameters: outlineOf(node, scope.source).parameters };
}

function isRead({ node, source }: Method, parameter: Node): boolean {
  if (parameter.type !== 'Identifier') return parameter.type !== 'RestElement';
  return new RegExp(`(?<![\\w$])${literalPattern(parameter.name)}(?![\\w$])`).test(textOf({ node: node.body, source }));
}

/** Whether the function uses the parameter as it is. One that hands it to another function may take it for an object. */
function isPlain({ node, source }: Method, parameter: Node, keys: string[]): boolean {
  if (parameter.type !== 'Identifier') return false;
  const [name, members] = [literalPattern(parameter.name), keys.map(literalPattern).join('|')];
  const asObject = `(?<![\\w$])${name}\\??\\.(?:${members})\\b|(?:\\}\\s*=|\\.{3}|[(,])\\s*${name}\\s*[,;)}\\n]`;
  return !new RegExp(asObject).test(textOf({ node: node.body, source }));
}
