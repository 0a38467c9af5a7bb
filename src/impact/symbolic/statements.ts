import type { Node, SwitchStatement, TryStatement, VariableDeclaration } from '@babel/types';
import { defineClass } from './classes.ts';
import { declarationsIn } from './declarations.ts';
import { type Ending, andThen, anyOf, landing } from './exits.ts';
import { conditionalLoop, eachLoop } from './loops.ts';
import type { Machine } from './machine.ts';
import { areEqual } from './operators.ts';
import { bind } from './patterns.ts';
import type { Scope } from './scope.ts';
import { Thrown, UNKNOWN, Unknown, type Value } from './values.ts';

/** Hoists the declarations in a list of statements, and then interprets them. */
export function run(m: Machine, statements: Node[], scope: Scope): Ending {
  hoist(m, statements, scope);
  return runFrom(m, statements, 0, scope);
}

export function hoist(m: Machine, statements: Node[], scope: Scope): void {
  for (const { name, node } of declarationsIn(statements)) {
    if (node.type === 'FunctionDeclaration') scope.declare(name).content = m.closure(node, scope);
    else scope.declare(name, node.type === 'VariableDeclaration' && !node.declare ? undefined : UNKNOWN);
  }
}

export function runFrom(m: Machine, statements: Node[], first: number, scope: Scope): Ending {
  for (let index = first; index < statements.length; index++) {
    const ending = execute(m, statements[index] as Node, scope);
    if (ending) return andThen(m, ending, () => runFrom(m, statements, index + 1, scope));
  }
  return undefined;
}

export function execute(m: Machine, node: Node, scope: Scope, label?: string): Ending {
  switch (node.type) {
    case 'ExpressionStatement':
      return void m.evaluate(node.expression, scope);
    case 'VariableDeclaration':
      return declareVariables(m, node, scope);
    case 'ReturnStatement':
      return { returns: [node.argument ? m.evaluate(node.argument, scope) : undefined], jumps: [], goesOn: false };
    case 'IfStatement': {
      const { consequent, alternate } = node;
      const otherwise = (): Ending => (alternate ? execute(m, alternate, scope) : undefined);
      return anyOf(m.branch(node.test, scope, () => execute(m, consequent, scope), otherwise));
    }
    case 'BlockStatement':
      return declarationsIn(node.body).length === 0
        ? runFrom(m, node.body, 0, scope)
        : run(m, node.body, scope.child(m.heap.clock));
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return conditionalLoop(m, node, scope, label);
    case 'ForInStatement':
    case 'ForOfStatement':
      return eachLoop(m, node, scope, label);
    case 'BreakStatement':
    case 'ContinueStatement': {
      const jump = node.type === 'BreakStatement' ? 'break' : 'continue';
      return { returns: [], jumps: [node.label ? `${jump} ${node.label.name}` : jump], goesOn: false };
    }
    case 'LabeledStatement':
      return landing(execute(m, node.body, scope, node.label.name), `break ${node.label.name}`);
    case 'SwitchStatement':
      return landing(chooseCase(m, node, scope.child(m.heap.clock)), 'break');
    case 'ThrowStatement': {
      const { wasJustRead } = m.unsetState;
      throw new Thrown(m.evaluate(node.argument, scope), { node, source: scope.source }, wasJustRead);
    }
    case 'TryStatement':
      return tryAndFinish(m, node, scope);
    case 'ClassDeclaration':
      return void (node.id && bind(m, node.id, defineClass(m, node, scope), scope, true));
    case 'ExportNamedDeclaration':
      return node.declaration ? execute(m, node.declaration, scope) : undefined;
    case 'ExportDefaultDeclaration':
    case 'TSExportAssignment':
      return m.modules.exportValue(node, scope);
    default:
      return undefined;
  }
}

function declareVariables(m: Machine, { declarations }: VariableDeclaration, scope: Scope): undefined {
  for (const { id, init } of declarations) {
    if (!init) continue;
    const cell = id.type === 'Identifier' ? scope.find(id.name) : undefined;
    const deferred = cell && m.modules.deferredRequire(init, scope);
    if (deferred) m.heap.write(cell, deferred);
    else bind(m, id, m.evaluate(init, scope), scope, false);
  }
}

function chooseCase(m: Machine, { discriminant, cases }: SwitchStatement, scope: Scope): Ending {
  const subject = m.evaluate(discriminant, scope);
  const bodies = cases.flatMap(({ consequent }) => consequent);
  hoist(m, bodies, scope);
  const startOf = (index: number): number => cases.slice(0, index).reduce((sum, one) => sum + one.consequent.length, 0);
  const starts = new Set<number>();
  const isDecided = cases.some(({ test }, index) => {
    const matches = test ? areEqual(subject, m.evaluate(test, scope)) : false;
    if (test && matches) m.audition?.compared([discriminant, test], subject, subject);
    // In the project's code every case is interpreted, whatever the current value is.
    if (matches !== false || scope.isProject) starts.add(startOf(index));
    return matches && !scope.isProject;
  });
  const fallback = cases.findIndex(({ test }) => !test);
  if (!isDecided) starts.add(fallback < 0 ? bodies.length : startOf(fallback));
  const branches = [...starts].map((start) => () => runFrom(m, bodies, start, scope));
  return branches.length === 1 ? branches[0]?.() : anyOf(m.heap.fork(...branches));
}

function tryAndFinish(m: Machine, node: TryStatement, scope: Scope): Ending {
  const finish = (): Ending => (node.finalizer ? execute(m, node.finalizer, scope) : undefined);
  let ending: Ending;
  try {
    ending = tryAndCatch(m, node, scope);
  } catch (error) {
    const instead = error instanceof Thrown ? finish() : undefined;
    if (instead && !instead.goesOn) return instead;
    throw error;
  }
  const last = finish();
  return last && !last.goesOn ? last : ending;
}

function tryAndCatch(m: Machine, { block, handler }: TryStatement, outer: Scope): Ending {
  if (!handler) return execute(m, block, outer);
  const recover = (error: Value): Ending => {
    const scope = outer.child(m.heap.clock);
    if (handler.param) bind(m, handler.param, error, scope, true);
    return execute(m, handler.body, scope);
  };
  const doubts = (): number => m.unknownCalls + m.heap.droppedThrows;
  const [before, { lastCall }] = [doubts(), m.observer];
  let ending: Ending;
  try {
    ending = m.guarded(outer, () => execute(m, block, outer));
  } catch (error) {
    if (error instanceof Thrown) return recover(error.value);
    throw error;
  }
  // What could not be followed may have thrown.
  const target = outer.isProject && m.observer.lastCall !== lastCall ? m.observer.lastCall?.target : undefined;
  const error = target === undefined ? UNKNOWN : new Unknown({ origin: { target, label: '', isParameter: false } });
  return doubts() === before && !outer.isProject ? ending : anyOf([ending, ...m.heap.maybe(() => recover(error))]);
}
