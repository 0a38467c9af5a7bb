import { isTestFile } from '../../../usage/analyzers.ts';
import { type Path, calleeName, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { isRelative } from '../../../modules/specifiers.ts';
import { parseSource } from '../syntax/source-file.ts';

const REPLACES_MODULE = /mock(?:Module)?$|^replace(?:Esm)?$/i;

/** The first test that puts a stand-in in place of a module. */
export function testThatStubs(
  specifier: string,
  files: string[],
  read: (path: string) => { text: string } | null,
): string | undefined {
  return files.filter(isTestFile).find((path) => {
    const text = read(path)?.text ?? '';
    return text.includes(specifier) && parseSource(path, text).paths.some((one) => isStubOf(specifier, one));
  });
}

/** As in `mock('kit', …)`, or in `load('./file', { kit: … })`. */
function isStubOf(specifier: string, { node }: Path): boolean {
  if (node.type !== 'CallExpression') return false;
  const [first, second] = node.arguments;
  const subject = constantText(first);
  if (subject === specifier) return REPLACES_MODULE.test(calleeName(node.callee) ?? '');
  if (subject === null || !isRelative(subject) || second?.type !== 'ObjectExpression') return false;
  return second.properties.some((one) => one.type !== 'SpreadElement' && keyName(one.key) === specifier);
}
