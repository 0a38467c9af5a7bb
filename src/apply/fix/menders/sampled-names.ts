import { sortedBy, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import type { Sampling } from '../../../impact/runtime/samples.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { kinshipOf, likeness, wordsIn } from '../evidence/likeness.ts';
import { inputsFor } from '../evidence/sample-inputs.ts';
import { type Successor, isWarnedOf } from '../evidence/successors.ts';
import { slicesAround } from '../syntax/slices.ts';
import { type Splice, replacing } from '../syntax/source-file.ts';
import { type NameUse, callOf, importsAt, membersAt } from '../syntax/uses.ts';
import { statementsOn } from '../work.ts';
import { moveImports } from './modules.ts';
import { renameMembers, successorsOf } from './names.ts';
import { type Draft, type Spot, ownersOf } from './spot.ts';

const NAME = '\0';
const MOST_SLICES = 6;
const MOST_RIVALS = 80;
/** How many different results rule chance out, where nothing else points to the name. */
const LEAST_VARIETY = { ofLikeCode: 3, ofOtherCode: 5 };

/** A lost function, where a new one gives the same results in each expression that uses it, on many sample inputs. */
export async function renameBySamples(spot: Spot): Promise<Draft[]> {
  const { file, sites, name, versions, clues, finding, change } = spot;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const [use] = uses;
  if (!versions || !use || !clues.sample || !uses.every(({ path }) => callOf(path))) return [];
  const marks = uniqueBy(uses.map(markOf), ({ start }) => String(start));
  const paths = uses.map(({ path }) => path);
  const slices = uniqueBy(slicesAround(file, versions.name, paths, marks) ?? [], ({ code }) => code);
  if (slices.length === 0 || slices.length > MOST_SLICES) return [];

  const hinted = successorsOf(spot, use);
  const statements = statementsOn(finding, change, clues);
  const rivals = [...new Set([...hinted.map((one) => one.name), ...newNamesBeside(spot, use, versions)])]
    .filter((rival) => /^[a-z$][\w$]*$/i.test(rival) && !isWarnedOf(name, rival, statements))
    .slice(0, MOST_RIVALS);
  if (rivals.length === 0) return [];
  const samplings = slices.map(({ code, parameters }): Sampling => {
    const inputs = inputsFor(parameters, versions.before);
    return { file: file.path, target: versions.name, script: code.split(NAME), name, rivals, inputs };
  });
  const [first = [], ...others] = await clues.sample(samplings);
  const found = first.filter(({ rival }) => others.every((matches) => matches.some((one) => one.rival === rival)));

  const owners = ownersOf(spot, use);
  const successors = found.flatMap(({ rival, inputs, variety, example }): Successor | [] => {
    const hint = hinted.find((one) => one.name === rival);
    if (!hint && variety < 2) return [];
    const kinship = kinshipOf(versions.before.code.on(owners, name), versions.after.code.on(owners, rival));
    const isAlone =
      found.length === 1 && variety >= LEAST_VARIETY[/^(?:same|like)$/.test(kinship) ? 'ofLikeCode' : 'ofOtherCode'];
    const same = inputs > 1 ? `the same results for ${inputs} sample inputs` : 'the same result';
    return {
      name: rival,
      evidence: [hint?.evidence ?? [], `${rival} gives ${same} as ${name} did (${example})`].flat().join(', and '),
      doubt: hint || isAlone ? undefined : 'The samples alone do not show that both mean the same.',
    };
  });
  const sampled = { ...spot, successors };
  return successors.length === 0 ? [] : [...renameMembers(sampled), ...(await moveImports(sampled))];
}

/** Where the name is written: in the expression, or in the import. */
function markOf({ word, receiver, origin }: NameUse): Splice {
  if (receiver || !origin) return replacing(word, NAME);
  const { key, local } = origin.taken;
  const isShort = local?.start === key.start;
  return replacing(key, isShort ? `${NAME}${origin.load.kind === 'import' ? ' as' : ':'} ${keyName(key)}` : NAME);
}

/** What the module or the class has gained, the likest names first. */
function newNamesBeside(spot: Spot, use: NameUse, { name: packageName, before, after }: BothVersions): string[] {
  const subpath = `.${use.origin?.load.specifier.slice(packageName.length) ?? ''}`;
  const old = before.code.on(ownersOf(spot, use), spot.name).flatMap((one) => before.code.siblingsOf(one));
  const had = new Set([...old.map(({ name }) => name), ...(before.entry(subpath)?.names.keys() ?? [])]);
  // The owner may have another name now, and is known by the members that it kept.
  const kept = sortedBy(new Set(old.map(({ name }) => name)), (name) => -name.length).slice(0, 8);
  const members = kept.flatMap((name) => after.code.on(ownersOf(spot, use), name));
  const names = [
    ...(use.origin ? (after.entry(subpath)?.names.keys() ?? []) : []),
    ...uniqueBy(members, ({ file, owner }) => `${file.path} ${owner}`)
      .flatMap((one) => after.code.siblingsOf(one))
      .map(({ name }) => name),
  ];
  return sortedBy(
    sortedUnique(names).filter((name) => !had.has(name) && name !== 'default'),
    (name) => -likeness(wordsIn(name), wordsIn(spot.name)),
  );
}
