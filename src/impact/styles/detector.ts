import { posix } from 'node:path';
import { groupBy, remembered } from '../../host/collections.ts';
import { firstFew } from '../../host/plain-text.ts';
import type { Resolution } from '../../modules/resolve.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { elementsIn } from '../../usage/components.ts';
import { DIALECTS } from '../../usage/tooling/compilers.ts';
import { STYLESHEET } from '../../usage/tooling/file-kinds.ts';
import type { Load } from '../../usage/tooling/styles.ts';
import { type Detection, type Symptom, joined, placeOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Sides } from '../job.ts';
import { type OuterUse, outerUses, staysInMajor, unjudged } from '../markup/unjudged.ts';
import type { Workspace } from '../workspace.ts';
import { lostInImportedSheets } from './imported-sheets.ts';
import { loadsIn, resolveLoad, sheetsFrom, specifierOf, waysOf } from './loads.ts';
import {
  type Named,
  isConditional,
  namedInMarkup,
  namedInSheet,
  namesIn,
  sheetsAskMore,
  undefinedIn,
} from './names.ts';

const CAUSES: Partial<Record<Resolution['kind'], string>> = {
  'not-exported': "the new version's `exports` do not offer it",
  'no-package': 'the package is no longer installed there',
};

/** Checks the styles and files that the project loads from a package against both versions. */
export function detectInStyles(workspace: Workspace): Detection {
  const uses = outerUses({ tooling: workspace.job.tooling, markup: [] }).filter(({ isOwn }) => !isOwn);
  const written = new Map<string, Named[]>();
  const namedIn = (path: string): Named[] => remembered(written, path, () => namesWrittenIn(workspace, path));
  const detections = [...groupBy(uses, ({ file }) => workspace.pathOf(file))].flatMap(([path, own]) => {
    const loads = loadsIn(workspace.mounts.before.read(path) ?? '', path);
    return own.flatMap((use) => {
      const load = loads.find((one) => one.offsetOf(0) === workspace.positionOf(use));
      const isOfPackage = load && packageNameOf(specifierOf(load)) === use.name;
      return isOfPackage ? judgeLoad(workspace, use, load, namedIn) : [];
    });
  });
  const found = joined([...detections, { symptoms: lostInImportedSheets(workspace, namedIn) }]);
  // Several loads can report the same name. If one proves it gone, the weaker reports are dropped.
  const proved = new Set(found.symptoms.filter(({ level }) => level === 'breaking').map(claimOf));
  return { ...found, symptoms: found.symptoms.filter((one) => one.level === 'breaking' || !proved.has(claimOf(one))) };
}

function claimOf({ change, sites }: Symptom): string {
  return `${change.name} ${sites.map(placeOf).join()}`;
}

function judgeLoad(
  workspace: Workspace,
  use: OuterUse,
  load: Load,
  namedIn: (path: string) => Named[],
): Partial<Detection> {
  const { before, after } = workspace.mounts;
  const importer = workspace.pathOf(use.file);
  const specifier = specifierOf(load);
  const open = (message: string): Partial<Detection> => ({ unchecked: [unjudged(workspace, use, message)] });
  if (load.as === 'scanned') {
    const stem = specifier.replace(/\/[^/]*[*{].*/, '');
    const mounted = after.packageSeenFrom(posix.dirname(importer), use.name);
    const isThere = mounted && after.kindOf(after.folderOf(mounted) + stem.slice(use.name.length));
    return isThere ? held(use) : open(`The new version has nothing at ${stem}.`);
  }

  const ways = waysOf(load, importer, before).flatMap((rules) => {
    const old = resolveLoad(before, importer, load, rules);
    return old.kind === 'file' ? { old: old.path, fresh: resolveLoad(after, importer, load, rules) } : [];
  });
  const [way] = ways;
  if (!way) return open(`${specifier} could not be followed to a file of today's version.`);
  const failed = ways.filter(({ fresh }) => fresh.kind !== 'file');
  if (failed[0] || way.fresh.kind !== 'file') {
    const isProved = failed.length === ways.length && !load.isOptional;
    const cause = CAUSES[(failed[0] ?? way).fresh.kind] ?? 'the new version has no such file';
    const proof = `Today this loads ${before.withoutLocations(way.old)}, and ${cause}.`;
    const doubt = failed.length < ways.length ? ' Some tools still find it.' : '';
    return { ...held(use), symptoms: [unloadable(use, specifier, isProved, proof + doubt)] };
  }

  const files = { before: way.old, after: way.fresh.path };
  if (load.as === 'asset') return held(use);
  if (load.as === 'sheet') return judgeSheets(workspace, use, load, files, namedIn);
  return open(`${specifier} is still there, and what its code does here was not followed.`);
}

function judgeSheets(
  workspace: Workspace,
  use: OuterUse,
  load: Load,
  files: Sides<string>,
  namedIn: (path: string) => Named[],
): Partial<Detection> {
  const { mounts, job } = workspace;
  const specifier = specifierOf(load);
  const [before, after] = [sheetsFrom(mounts.before, files.before, true), sheetsFrom(mounts.after, files.after, true)];
  const [missing] = [...after.missing].filter((one) => !before.missing.has(one));
  if (missing !== undefined) {
    const proof = `In the new version it loads ${missing}, which was not found.`;
    return { ...held(use), symptoms: [unloadable(use, specifier, false, proof)] };
  }
  const isDialect = DIALECTS.some(
    ([marker, names]) => names.includes(use.name) && marker.test(String([...after.texts.values()])),
  );
  if (isDialect)
    return {
      unchecked: [
        unjudged(workspace, use, `${use.name} compiles what this loads, and only its new version could judge that.`),
      ],
    };
  if (String([...before.texts.values()]) === String([...after.texts.values()])) return held(use);

  const importer = workspace.pathOf(use.file);
  const offered = namesIn(after.texts.values());
  const lost = new Set([...namesIn(before.texts.values())].filter((name) => !offered.has(name)));
  const own = sheetsFrom(mounts.before, importer, false).texts;
  const users = new Set([...own.keys(), ...job.files, ...job.tooling.map(({ file }) => workspace.pathOf(file))]);
  const rest = own.get(importer)?.slice(load.offsetOf(0)) ?? '';
  const namespace = /^[^"'\n]*["']\s+as\s+([\w-]+)/.exec(rest)?.[1] ?? posix.parse(specifier).name.replace(/^_/, '');
  const unmet = lost.size > 0 ? unmetNames(workspace, importer) : new Set();
  const symptoms = (lost.size > 0 ? [...users] : []).flatMap((path) =>
    namedIn(path).flatMap((named): Symptom | [] => {
      if (!lost.has(named.name)) return [];
      // A name behind the module's namespace can come from nowhere else.
      const isGone =
        named.namespace === undefined
          ? unmet.has(named.name)
          : path === importer && named.namespace === namespace && after.missing.size === 0;
      const text = own.get(path);
      const isProved = isGone && text !== undefined && !path.endsWith('.sass') && !isConditional(text, named.offset);
      const name = named.name.replace(/^@\w+ /, '');
      const via = STYLESHEET.test(path) || !named.name.startsWith('.') ? 'style' : 'template';
      return {
        target: use.target,
        level: isProved ? 'breaking' : 'possible',
        basis: 'data',
        change: { kind: 'export-removed', name, module: specifier, path: name },
        proof: `${specifier} defines ${name} today, and in the new version neither it nor a sheet that it loads does.`,
        sites: [{ ...workspace.siteAt(path, named.offset), via }],
      };
    }),
  );

  // A preprocessor can generate names, so its source shows only some of them.
  const areAll = (ending: RegExp): boolean => [...after.texts.keys()].every((path) => ending.test(path));
  const isKept =
    areAll(/\.css$/) || (areAll(/\.(?:s?css|less)$/) && staysInMajor(workspace, use) && !sheetsAskMore(before, after));
  if (lost.size === 0 && isKept) return held(use);
  const message =
    lost.size > 0
      ? `${specifier} still loads, and no longer defines ${firstFew([...lost], 3)}.`
      : `${specifier} still loads, and only compiling it would show what its changes do here.`;
  return { symptoms, unchecked: [{ ...siteOf(use), target: use.target, reason: 'unconfirmed', message }] };
}

/** The names that an entry stylesheet would lack with the new version. Empty if some of its imports can't be read. */
function unmetNames({ mounts }: Workspace, entry: string): Set<string> {
  const sheets = sheetsFrom(mounts.after, entry, true);
  return /\/[^_/][^/]*\.scss$/.test(entry) && sheets.missing.size === 0 ? undefinedIn(sheets) : new Set();
}

function namesWrittenIn({ mounts }: Workspace, path: string): Named[] {
  const text = mounts.before.read(path) ?? '';
  if (STYLESHEET.test(path)) return namedInSheet(text);
  const blocks = /\.[cm]?[jt]sx?$/.test(path) ? [] : elementsIn(text);
  return [
    ...namedInMarkup(text),
    ...blocks
      .filter(({ tag }) => tag === 'style')
      .flatMap(({ start, end }) =>
        namedInSheet(text.slice(start, end)).map((named) => ({ ...named, offset: start + named.offset })),
      ),
  ];
}

function unloadable(use: OuterUse, name: string, isProved: boolean, proof: string): Symptom {
  const level = isProved ? 'breaking' : 'possible';
  const change = { kind: 'module-unloadable', name } as const;
  return { target: use.target, level, basis: 'data', change, proof, sites: [siteOf(use)] };
}

function held(use: OuterUse): Partial<Detection> {
  return { checked: [{ ...siteOf(use), target: use.target }] };
}

function siteOf({ file, line, column, via }: Site): Site {
  return { file, line, column, via };
}
