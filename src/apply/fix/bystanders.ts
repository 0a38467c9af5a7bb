import { remembered } from '../../host/collections.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Finding, Site } from '../../impact/findings.schema.ts';
import { isRelative } from '../../modules/specifiers.ts';
import { isTestFile } from '../../usage/analyzers.ts';
import { type Path, calleeName, constantText, keyName } from '../../usage/syntax/tree.ts';
import { mentions } from './evidence/rename-wording.ts';
import type { Draft, Spot } from './menders/spot.ts';
import { loadsIn } from './syntax/loads.ts';
import { parseSource } from './syntax/source-file.ts';

type Known = Pick<Answer, 'findings' | 'changes'>;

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

  doubtOn(draft: Draft, spot: Spot, answer: Known): string | undefined {
    const { change, file } = spot;
    const misled = change.kind === 'not-callable' && misledCallOf(spot, answer);
    if (misled) return `${lineOf(misled)} would then run, and do something else than today.`;
    const left = draft.moves?.find(({ from, to }) => from.specifier !== to.specifier)?.from.specifier;
    // A test that names a module which is gone fails by itself.
    const specifier = draft.reloads ?? (change.kind === 'module-unloadable' ? undefined : left);
    const test = specifier && remembered(this.#stubbers, specifier, () => this.#testThatStubs(specifier));
    if (test) return `${test} stubs ${specifier}, and would now run the real code.`;
    const home = (draft.edited ?? file).path;
    const [user] = (draft.retypes ?? []).flatMap((name) => this.#otherUserOf(name, home, answer.findings) ?? []);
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

/** A use whose input now means something else, and which fails loudly for as long as this file is broken. */
function misledCallOf({ finding, file }: Spot, { findings, changes }: Known): Site | undefined {
  const own = findings.filter((one) => one.package === finding.package);
  const broken = new Set(own.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map((one) => one.file) : [])));
  const misled = own.flatMap(({ id, sites }) => {
    const change = changes.get(id);
    return change?.kind === 'behaviour-changed' && change.isOfInput ? sites.map((site) => ({ site, change })) : [];
  });
  // An option can be added in the same file. A file with no break of its own gets the function from one that has.
  return misled.find(({ site, change }) => (site.file === file.path ? !change.option : !broken.has(site.file)))?.site;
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
