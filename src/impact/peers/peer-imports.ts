import { posix } from 'node:path';
import { remembered, sortedUnique } from '../../host/collections.ts';
import { wholeName } from '../../host/plain-text.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { BUNDLER, type Rules } from '../../modules/rules.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Detection, Symptom } from '../detection.ts';
import { matchAround } from '../match-around.ts';
import type { Mount } from '../mount/mount.ts';
import { firstImportOf } from '../types/package-faults.ts';
import type { Workspace } from '../workspace.ts';

/** A name that one package imports from another, which never mentions it. */
interface Lack {
  file: string;
  specifier: string;
  name: string;
}

const RULES: Rules = { ...BUNDLER, mainFields: ['module', 'main'] };
const MOST_FILES = 200;
const STATEMENT =
  /(?:^|;)(?:import|export)\s*(?:[\w$]+\s*,\s*)?(?:\{([^}]*)\}|\*[^'";]*?|[\w$]+ )\s*from\s*['"]([^'"\n]+)['"]/gm;
/** The loads whose names a module may pass on without spelling them. */
const PASSED_ON = /(?:\bexport\s*\*\s*from|\brequire\()\s*['"]([^'"\n]+)['"]/g;

/**
 * Finds a package that imports a name which its peer lacks, where a range that is too wide lets the two meet. Either of
 * them may be the one that moves. It is a lead, since the project's bundler may take other files.
 */
export function detectInPeerImports(workspace: Workspace): Partial<Detection> {
  const { job, configs, mounts } = workspace;
  const [today, planned] = [new Links(workspace, mounts.before), new Links(workspace, mounts.after)];
  const seen = new Set<string>();
  const symptoms = job.files.flatMap((file) =>
    (configs.leads.get(file) ?? [])
      .flatMap(({ requests }) => requests)
      .flatMap(({ name: user, specifier }): Symptom[] => {
        const target = workspace.moverOf(user)?.target;
        const takesPeers = target && mounts.after.packageSeenFrom(posix.dirname(file), user)?.peers.length;
        const entry = takesPeers && planned.fileOf(file, specifier);
        if (!target || !entry || seen.has(entry)) return [];
        seen.add(entry);
        const lacks = planned.lacksBehind(entry);
        const old = lacks.length > 0 ? today.lacksBehind(today.fileOf(file, specifier)) : [];
        const fresh = lacks.filter(
          (lack) => !old.some((one) => one.specifier === lack.specifier && one.name === lack.name),
        );
        return fresh.map(({ file: importer, specifier: from, name }) => ({
          target,
          level: 'possible',
          basis: 'data',
          change: { kind: 'peer-lacks-export', name, owner: packageNameOf(from), user },
          proof: `${mounts.after.withoutLocations(importer)} imports ${name} from ${from}, whose code does not have that name.`,
          sites: [firstImportOf(workspace, [user], [file]) ?? workspace.siteAt(file, 0)],
        }));
      }),
  );
  return { symptoms };
}

/** How the ES modules of packages import each other on one side of an upgrade. It reads text, and parses nothing. */
class Links {
  readonly #workspace: Workspace;
  readonly #mount: Mount;
  readonly #statements = new Map<string, { specifier: string; names: string[] }[]>();
  readonly #texts = new Map<string, string>();
  readonly #offered = new Map<string, string[] | null>();
  readonly #mentioned = new Map<string, boolean>();

  constructor(workspace: Workspace, mount: Mount) {
    this.#workspace = workspace;
    this.#mount = mount;
  }

  fileOf(importer: string, specifier: string): string | undefined {
    const found = resolveModule(this.#mount, importer, specifier, RULES);
    return found.kind === 'file' && /\.[cm]?js$/.test(found.path) && this.#mount.packageAt(found.path)
      ? found.path
      : undefined;
  }

  /** Follows an entry through the packages that take peers, where they or those peers move. */
  lacksBehind(entry: string | undefined): Lack[] {
    const files = new Set(entry ? [entry] : []);
    const lacks: Lack[] = [];
    for (const file of files) {
      const owner = this.#mount.packageAt(file);
      if (!owner?.peers.length || !this.#workspace.moverOf(owner.name)) continue;
      for (const { specifier, names } of this.#statementsIn(file)) {
        const next = this.fileOf(file, specifier);
        const other = next && this.#mount.packageAt(next);
        if (!next || !other) continue;
        if (files.size < MOST_FILES) files.add(next);
        // A helper may pass on the names of a peer that both take.
        const leadsToPeer = owner.peers.some((peer) => peer === other.name || other.peers.includes(peer));
        if (other !== owner && leadsToPeer)
          for (const name of names) if (!this.#mentions(next, name)) lacks.push({ file, specifier, name });
      }
    }
    return lacks;
  }

  #statementsIn(file: string): { specifier: string; names: string[] }[] {
    return remembered(this.#statements, file, () =>
      [...(this.#mount.read(file) ?? '').matchAll(STATEMENT)].map(([, listed = '', specifier = '']) => ({
        specifier,
        names: sortedUnique(
          listed
            .replace(/\/\*[^]*?\*\/|\/\/.*/g, '')
            .split(',')
            .flatMap((one) => /[\w$]+/.exec(one)?.[0] ?? []),
        ).filter((name) => name !== 'default'),
      })),
    );
  }

  #mentions(entry: string, name: string): boolean {
    const word = wholeName(name);
    const has = (text: string): boolean => matchAround(text, name, word, 1) !== undefined;
    return remembered(
      this.#mentioned,
      `${entry} ${name}`,
      () => has(this.#textOf(entry)) || (this.#textsBehind(entry)?.some(has) ?? true),
    );
  }

  #textOf(file: string): string {
    return remembered(this.#texts, file, () => this.#mount.read(file) ?? '');
  }

  /** The code that a module may take its exports from. Null where that is too much, or can't all be read. */
  #textsBehind(entry: string): string[] | null {
    return remembered(this.#offered, entry, () => {
      const files = new Set([entry]);
      for (const file of files) {
        for (const [, specifier = ''] of this.#textOf(file).matchAll(PASSED_ON)) {
          const next = this.fileOf(file, specifier);
          if (!next || files.size >= MOST_FILES) return null;
          files.add(next);
        }
      }
      return [...files].map((file) => this.#textOf(file));
    });
  }
}
