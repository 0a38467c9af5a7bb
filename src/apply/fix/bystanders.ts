import { remembered } from '../../host/collections.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Change } from '../../impact/change.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { isRelative } from '../../modules/specifiers.ts';
import { isTestFile } from '../../usage/analyzers.ts';
import { type Path, calleeName, constantText, keyName } from '../../usage/syntax/tree.ts';
import { mentions } from './evidence/rename-wording.ts';
import type { Draft, Spot } from './menders/spot.ts';
import { loadsIn } from './syntax/loads.ts';
import { parseSource } from './syntax/source-file.ts';

const REPLACES_MODULE = /mock(?:Module)?$|^replace(?:Esm)?$/i;

/** The files that an edit may harm in a way that no comparison of the two versions shows. */
export class Bystanders {
  readonly #files: string[];
  readonly #read: (path: string) => { text: string } | null;
  readonly #stubbers = new Map<string, string | undefined>();

  constructor(files: string[], read: (path: string) => { text: string } | null) {
    this.#files = files;
    this.#read = read;
  }

  doubtOn(
    draft: Draft,
    { change, file, finding }: Spot,
    { findings, changes }: Pick<Answer, 'findings' | 'changes'>,
  ): string | undefined {
    const own = findings.filter((one) => one.package === finding.package);
    const isOfInput = (one: Change | undefined): boolean => one?.kind === 'behaviour-changed' && one.isOfInput === true;
    // A file with no break of its own gets the function from one that has.
    const [caller] = own
      .flatMap(({ id, sites }) => (change.kind === 'not-callable' && isOfInput(changes.get(id)) ? sites : []))
      .filter(
        (site) => !own.some(({ level, sites }) => level === 'breaking' && sites.some((one) => one.file === site.file)),
      );
    if (caller) return `${lineOf(caller)} would then run, and do something else than today.`;

    const left = draft.moves?.find(({ from, to }) => from.specifier !== to.specifier)?.from.specifier;
    // A test that names a module which is gone fails by itself.
    const specifier = draft.reloads ?? (change.kind === 'module-unloadable' ? undefined : left);
    const test = specifier && remembered(this.#stubbers, specifier, () => this.#testThatStubs(specifier));
    if (test) return `${test} stubs ${specifier}, and would now run the real code.`;
    const home = (draft.edited ?? file).path;
    const [user] = (draft.retypes ?? []).flatMap((name) => this.#otherUserOf(name, home, findings) ?? []);
    return user && `${user} uses it too, and may need the wider type.`;
  }

  #testThatStubs(specifier: string): string | undefined {
    return this.#files.filter(isTestFile).find((path) => {
      const text = this.#read(path)?.text ?? '';
      return text.includes(specifier) && parseSource(path, text).paths.some((one) => isStubOf(specifier, one));
    });
  }

  /** The first file that uses an export anywhere but on a line which is broken already. */
  #otherUserOf(name: string, home: string, findings: Finding[]): string | undefined {
    const broken = new Set(findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(lineOf) : [])));
    return this.#files.find((file) => {
      const text = file === home ? '' : (this.#read(file)?.text ?? '');
      if (!text.includes(name)) return false;
      const imports = loadsIn(parseSource(file, text))
        .flatMap(({ kind, taken }) => (kind === 'import' ? taken : []))
        .flatMap(({ local }) => (local && keyName(local) === name ? local.loc?.start.line : []));
      return sourceLines(text).some(
        (one, index) =>
          mentions(one, name) && !imports.includes(index + 1) && !broken.has(lineOf({ file, line: index + 1 })),
      );
    });
  }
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
