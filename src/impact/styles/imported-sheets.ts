import { posix } from 'node:path';
import { groupBy, remembered, sortedUnique } from '../../host/collections.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { BUNDLER } from '../../modules/rules.ts';
import { packageNameOf, quotedSpecifiers } from '../../modules/specifiers.ts';
import { STYLESHEET } from '../../usage/tooling/file-kinds.ts';
import type { Symptom } from '../detection.ts';
import type { Sides } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import type { Workspace } from '../workspace.ts';
import { sheetsFrom } from './loads.ts';
import { type Named, namesIn } from './names.ts';

interface Imported {
  target: string;
  specifier: string;
  texts: Sides<string[]>;
}

/** The classes and custom properties that the project uses, and that the stylesheets which its code imports have lost. */
export function lostInImportedSheets(workspace: Workspace, namedIn: (path: string) => Named[]): Symptom[] {
  const imported = [...workspace.imports.affected.keys()].flatMap((file) => sheetsImportedBy(workspace, file));
  return [...groupBy(imported, ({ target }) => target)].flatMap(([target, sheets]) => {
    const offered = namesIn(sheets.flatMap(({ texts }) => texts.after));
    const lost = new Map(
      sheets.flatMap((sheet) =>
        [...namesIn(sheet.texts.before)].flatMap((name) =>
          /^(?:\.|--)/.test(name) && !offered.has(name) ? [[name, sheet] as const] : [],
        ),
      ),
    );
    const users = lost.size > 0 ? possibleUsers(workspace) : [];
    // The project may define a property itself, and the classes of a CSS module are its own.
    const own = namesIn(users.flatMap((path) => (STYLESHEET.test(path) && workspace.mounts.before.read(path)) || []));
    const isOwn = (name: string, path: string): boolean =>
      name.startsWith('--') ? own.has(name) : /\.module\.\w+$/.test(path);
    const counts = new Map<string, boolean>();
    return users.flatMap((path) =>
      namedIn(path).flatMap(({ name, offset }): Symptom[] => {
        const sheet = lost.get(name);
        if (!sheet || isOwn(name, path) || !remembered(counts, name, () => standsAlone(name, sheet.texts.before)))
          return [];
        const { specifier } = sheet;
        return [
          {
            target,
            level: 'possible',
            basis: 'data',
            change: { kind: 'export-removed', name, module: specifier, path: name },
            proof: `${specifier} defines ${name} today, and in the new version none of the sheets that you import from it does.`,
            sites: [{ ...workspace.siteAt(path, offset), via: STYLESHEET.test(path) ? 'style' : 'template' }],
          },
        ];
      }),
    );
  });
}

/** A sheet that no longer resolves is reported with the other imports. */
function sheetsImportedBy(workspace: Workspace, file: string): Imported[] {
  const { before, after } = workspace.mounts;
  return [...quotedSpecifiers(before.read(file) ?? '')].flatMap((specifier) => {
    const mover = workspace.moverOf(packageNameOf(specifier));
    if (!mover || mover.relation === 'above') return [];
    const textsOn = (mount: Mount): string[] | null => {
      const found = resolveModule(mount, file, specifier, BUNDLER);
      const isSheet = found.kind === 'file' && STYLESHEET.test(found.path);
      return isSheet ? [...sheetsFrom(mount, found.path, true).texts.values()] : null;
    };
    const old = textsOn(before);
    const fresh = old && textsOn(after);
    return old && fresh ? { target: mover.target, specifier, texts: { before: old, after: fresh } } : [];
  });
}

/** The source, and the pages and stylesheets beside it. */
function possibleUsers(workspace: Workspace): string[] {
  const { job, mounts } = workspace;
  const homes = job.workspaces.flatMap((path) =>
    ['.', 'public', 'styles', 'src/styles'].map((one) => `${path}/${one}`),
  );
  const folders = sortedUnique([
    ...job.files.map((file) => posix.dirname(file)),
    ...homes.map((one) => workspace.pathOf(one)),
  ]);
  const beside = folders.flatMap((folder) => mounts.before.list(folder).files.map((name) => posix.join(folder, name)));
  return sortedUnique([...job.files, ...beside.filter((path) => STYLESHEET.test(path) || path.endsWith('.html'))]);
}

/** A class such as `.active` often only counts inside the package's own elements, and the project's is another. */
function standsAlone(name: string, texts: string[]): boolean {
  const opening = new RegExp(`(?:^|[{};,/])\\s*${literalPattern(name)}(?![\\w-])`);
  return texts.some((text) => opening.test(text));
}
