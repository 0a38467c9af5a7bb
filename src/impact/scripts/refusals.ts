import type { Node, Program } from '@babel/types';
import { type Path, calleeName, closest, constantText, keyName, walk } from '../../usage/syntax/tree.ts';

/** Code that ends a program with an error. */
export interface CommandFailure {
  statement: string;
  message: string;
}

/** An error that one word triggers: a flag or a subcommand as it is typed, or the key of a parsed flag. */
export interface Refusal extends CommandFailure {
  word: string;
  isKey: boolean;
}

const PARSED = /^(?:argv|args|flags|opts|options|program|cli\w*)$/;
const ARGUMENT = /^(?:(?:sub)?(?:cmd|command)(?:Name)?|args?|argv|_|action|script)$/i;
const LONGEST_STATEMENT = 160;

/**
 * The words that a condition or a `case` compares an argument with. In a small bin file, any variable may be an
 * argument.
 */
export function comparedIn({ node, parent }: Path, isEntry: boolean): string[] {
  const against = (subject: Node | undefined, others: (Node | null | undefined)[]): string[] => {
    const holder = subject?.type === 'MemberExpression' && subject.computed ? subject.object : subject;
    const isArgument = holder && (ARGUMENT.test(calleeName(holder) ?? '') || (isEntry && holder.type === 'Identifier'));
    return others.flatMap((other) => {
      const word = constantText(other)?.replace(/=$/, '') ?? '';
      return /^--?[A-Za-z][\w-]*$/.test(word) || (isArgument && /^[a-z][\w:-]*$/.test(word)) ? word : [];
    });
  };
  if (node.type === 'BinaryExpression' && /^[=!]==?$/.test(node.operator))
    return [...against(node.left, [node.right]), ...against(node.right, [node.left])];
  if (node.type === 'SwitchCase' && parent?.node.type === 'SwitchStatement')
    return against(parent.node.discriminant, [node.test]);
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
  if (!/^(?:includes|indexOf|startsWith)$/.test(calleeName(node.callee) ?? '')) return [];
  const { object } = node.callee;
  const [first] = node.arguments;
  return object.type === 'ArrayExpression' ? against(first, object.elements) : against(object, [first]);
}

/** The words that lead into this `if` or `case`, if it always fails and depends on no other condition. */
export function refusalsAt(path: Path, text: string, isEntry: boolean): Refusal[] {
  const { node, parent } = path;
  if (node.type !== 'IfStatement' && node.type !== 'SwitchCase') return [];
  const failure = failureIn(node.type === 'IfStatement' ? [node.consequent] : bodyOfCase(node, parent?.node), text);
  if (!failure || closest(parent, ({ key }) => key === 'consequent' || key === 'handler')) return [];
  const typed = (words: string[]): Refusal[] => words.map((word) => ({ ...failure, word, isKey: false }));
  const inTest = (test: Node): Refusal[] => {
    if (test.type === 'LogicalExpression') return test.operator === '||' ? [test.left, test.right].flatMap(inTest) : [];
    if (test.type === 'BinaryExpression' && test.operator.startsWith('!'))
      return keyName(test.right) === 'undefined' && test.right.type === 'Identifier' ? inTest(test.left) : [];
    if (test.type === 'CallExpression' && calleeName(test.callee) === 'indexOf') return [];
    if (test.type !== 'MemberExpression') return typed(comparedIn({ node: test, parent: null, key: '' }, isEntry));
    const word = PARSED.test(calleeName(test.object) ?? '') && keyName(test.property, test.computed);
    return word ? [{ ...failure, word, isKey: true }] : [];
  };
  return node.type === 'IfStatement' ? inTest(node.test) : typed(comparedIn(path, isEntry));
}

/** The error of a file that only prints a message and fails. */
export function stubIn({ body }: Program, text: string): CommandFailure | undefined {
  const end = body.findIndex((statement) => failureIn([statement], text));
  const isIdle = (statement: Node): boolean =>
    /^(?:Import|Variable|Function)Declaration$/.test(statement.type) ||
    /^(?:console\.|process\.std(?:err|out)\.write)/.test(text.slice(statement.start ?? 0, statement.end ?? 0));
  // Later code could reset the exit code, and an imported file could exit first. Neither counts as a stub.
  const rest = body[end]?.type === 'ThrowStatement' || /\bexit\(/.test(text) ? [] : body.slice(end + 1);
  const isStub =
    end >= 0 && [...body.slice(0, end), ...rest].every(isIdle) && !/['"]\.\.?\/[^'"]*(?<!\.json)['"]/.test(text);
  return isStub ? failureIn(body, text) : undefined;
}

function bodyOfCase(node: Node, parent: Node | undefined): Node[] {
  const cases = parent?.type === 'SwitchStatement' ? parent.cases : [];
  return cases.slice(cases.findIndex((one) => one === node)).find((one) => one.consequent.length > 0)?.consequent ?? [];
}

/** The `throw` or failing exit that these statements always reach. */
function failureIn(statements: Node[], text: string): CommandFailure | undefined {
  const steps = statements.flatMap(stepsOf);
  const end = steps.findIndex(
    (step) => fails(step) || /^(?:Return|Break|Continue|If|Switch|Try)Statement$/.test(step.type),
  );
  const last = steps[end];
  if (!last || !fails(last)) return undefined;
  const said: Node[] = [];
  for (const step of steps.slice(0, end + 1)) walk(step, ({ node }) => void said.push(node));
  const message = said
    .toSorted((left, right) => (left.start ?? 0) - (right.start ?? 0))
    .flatMap((node) =>
      node.type === 'TemplateElement' ? node.value.raw : node.type === 'StringLiteral' ? node.value : [],
    )
    .filter((part) => part.includes(' '));
  const oneLine = (long: string): string => long.replace(/\s+/g, ' ').trim().slice(0, LONGEST_STATEMENT);
  return { statement: oneLine(text.slice(last.start ?? 0, last.end ?? 0)), message: oneLine(message.join(' ')) };
}

function stepsOf(node: Node): Node[] {
  if (node.type === 'BlockStatement') return node.body.flatMap(stepsOf);
  if (node.type === 'ExpressionStatement') return stepsOf(node.expression);
  return node.type === 'SequenceExpression' ? node.expressions : [node];
}

function fails(node: Node): boolean {
  const isError = (code: Node | undefined): boolean => code?.type === 'NumericLiteral' && code.value !== 0;
  if (node.type === 'CallExpression') return calleeName(node.callee) === 'exit' && isError(node.arguments[0]);
  if (node.type === 'AssignmentExpression') return calleeName(node.left) === 'exitCode' && isError(node.right);
  return node.type === 'ThrowStatement';
}
