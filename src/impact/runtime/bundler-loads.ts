import { posix } from 'node:path';
import { isBuiltin } from 'node:module';
import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import { commandsIn } from '../../managers/manifest.ts';
import { packageScope } from '../../modules/file-tree.ts';
import { leadOf, resolveModule } from '../../modules/resolve.ts';
import { BUNDLER, type Rules } from '../../modules/rules.ts';
import { cleanTreeOf } from '../../usage/syntax/parse.ts';
import { constantText, walk } from '../../usage/syntax/tree.ts';
import { isDevelopmentFile } from '../../usage/analyzers.ts';
import type { Symptom } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { LoadObservation } from '../symbolic/observe/observations.ts';
import type { Workspace } from '../workspace.ts';
import { type Executions, siteOf } from './executions.ts';
import { lateSyntaxAt } from './late-syntax.ts';

/** This release began to read `exports`, `imports`, `node:` and the syntax of ES2020. */
const FIRST_MODERN = 5;
const RULES: Rules = {
  conditions: [],
  extensions: ['.mjs', '.js', '.json'],
  mainFields: ['browser', 'module', 'main'],
  ignoresExports: true,
};
const FROM_MJS: Rules = { ...RULES, mainFields: ['browser', 'main'] };
/** A bundle for browsers has no stand-in for these. */
const ONLY_ON_SERVERS = ['fs', 'net', 'tls', 'child_process', 'module'];

interface Request {
  specifier: string;
  takesNames?: boolean;
}

interface Module {
  isEsModule: boolean;
  lateSyntax: string | undefined;
  requests: Request[];
}

/**
 * Finds the packages that an old webpack can bundle today and not afterwards. These are leads, since a loader or an alias
 * in its config may cope.
 */
export function unbundlable(runs: Executions): Symptom[] {
  const { workspace, machines } = runs;
  const { before, after } = workspace.mounts;
  const bundlers = new Map<string, MountedPackage | undefined>();
  const [today, planned] = [new Obstacles(workspace, before), new Obstacles(workspace, after)];
  return [...machines.after.observer.loads.values()]
    .filter((load) => mayBeBundled(load, workspace))
    .flatMap((load): Symptom[] => {
      const { source, name, target } = load;
      const folder = packageScope(before, source.path)?.folder;
      const webpack = folder && remembered(bundlers, folder, () => oldWebpackIn(after, folder));
      const obstacle = webpack && planned.behind(source.path, name);
      if (!obstacle || today.behind(source.path, name)) return [];
      return [
        {
          target,
          level: 'possible',
          basis: 'data',
          change: { kind: 'bundler-refuses', name: 'webpack', version: webpack.version },
          proof: `${after.withoutLocations(obstacle)} It only builds if your config compiles or maps that package.`,
          sites: [siteOf(runs, load)],
        },
      ];
    });
}

function mayBeBundled({ source, loader, fault }: LoadObservation, { job }: Workspace): boolean {
  const isCompiled = loader === 'bundler' || (loader === 'require' && source.program.sourceType === 'module');
  return isCompiled && !fault && !isDevelopmentFile(posix.relative(job.project, source.path));
}

/** The project declares it, or its scripts run a tool that brings it. */
function oldWebpackIn(mount: Mount, folder: string): MountedPackage | undefined {
  const isOld = ({ name, version }: MountedPackage): boolean => name === 'webpack' && parseInt(version) < FIRST_MODERN;
  const declared = [folder, mount.layout.root]
    .flatMap((home) => mount.declaredIn(home))
    .flatMap((name) => mount.packageSeenFrom(folder, name) ?? []);
  const own = declared.find(({ name }) => name === 'webpack');
  if (own) return isOld(own) ? own : undefined;

  const words = Object.values(objectOf(mount.manifestIn(folder)?.scripts)).flatMap((one) => String(one).split(/\s+/));
  const isRun = (tool: MountedPackage): boolean =>
    commandsIn(mount.manifestIn(mount.folderOf(tool))?.bin, tool.name).some((command) => words.includes(command));
  return declared.flatMap((tool) => {
    const webpack = [tool, ...mount.linkedBy(tool)].flatMap((one) => mount.linkedBy(one)).find(isOld);
    return webpack && isRun(tool) ? webpack : [];
  })[0];
}

/** Follows imports as webpack 4 does, through the packages that move on one side of an upgrade. */
class Obstacles {
  readonly #workspace: Workspace;
  readonly #mount: Mount;
  readonly #modules = new Map<string, Module | null>();
  readonly #inside = new Map<string, string | undefined>();

  constructor(workspace: Workspace, mount: Mount) {
    this.#workspace = workspace;
    this.#mount = mount;
  }

  /** The first thing that stops the build, in a sentence. */
  behind(importer: string, specifier: string): string | undefined {
    const { path, obstacle } = this.#follow(importer, { specifier });
    return obstacle ?? (path && remembered(this.#inside, path, () => this.#firstFrom(path)));
  }

  #firstFrom(entry: string): string | undefined {
    const files = new Set([entry]);
    for (const file of files) {
      const module = this.#workspace.moverOf(this.#mount.packageAt(file)?.name) ? this.#moduleAt(file) : null;
      if (module?.lateSyntax) return `${file} has ${module.lateSyntax}, which this webpack can't parse.`;
      for (const request of module?.requests ?? []) {
        const { path, obstacle } = this.#follow(file, request);
        if (obstacle) return obstacle;
        if (path) files.add(path);
      }
    }
    return undefined;
  }

  #follow(importer: string, { specifier, takesNames }: Request): { path?: string; obstacle?: string } {
    const mount = this.#mount;
    const isStrict = importer.endsWith('.mjs');
    const rules = isStrict ? FROM_MJS : RULES;
    const refused = (why: string): { obstacle: string } => ({ obstacle: `${importer} imports ${specifier}, ${why}.` });
    const [request] = leadOf(mount, importer, specifier, rules).requests;
    if (specifier.startsWith('#') || request?.specifier.startsWith('node:'))
      return refused("which this webpack can't resolve");
    if (isBuiltin(specifier))
      return request && ONLY_ON_SERVERS.includes(request.name) ? refused('which a browser does not have') : {};

    const found = resolveModule(mount, importer, specifier, rules);
    if (found.kind !== 'file')
      return request && resolveModule(mount, importer, specifier, BUNDLER).kind === 'file'
        ? refused('which only `exports` leads to, and this webpack does not read that field')
        : {};
    return isStrict && takesNames && this.#moduleAt(found.path)?.isEsModule === false
      ? refused('and this webpack gives an .mjs file no named exports of CommonJS')
      : { path: found.path };
  }

  #moduleAt(path: string): Module | null {
    return remembered(this.#modules, path, () => {
      const code = /\.[cm]?js$/.test(path) ? this.#mount.read(path) : undefined;
      const program = code === undefined ? null : cleanTreeOf({ code, dialect: 'js', markup: [] });
      if (!program) return null;
      const module: Module = { isEsModule: program.sourceType === 'module', lateSyntax: undefined, requests: [] };
      walk(program, (at) => {
        module.lateSyntax ??= lateSyntaxAt(at);
        const request = requestAt(at.node);
        if (request) module.requests.push(request);
      });
      return module;
    });
  }
}

function requestAt(node: Node): Request | undefined {
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  const specifier = constantText(isRequire ? node.arguments[0] : 'source' in node ? node.source : null);
  const takesNames =
    node.type === 'ImportDeclaration' && node.specifiers.some(({ type }) => type === 'ImportSpecifier');
  return specifier === null ? undefined : { specifier, takesNames };
}
