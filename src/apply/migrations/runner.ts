/**
 * The program that runs one migration, in the folder of a workspace. A schematic gets the project's own Angular engine.
 * A generator, or a schematic in a project with no engine, gets a tree of files that writes straight to the copy.
 */
export const MIGRATION_RUNNER = `
const fs = require('node:fs');
const path = require('node:path');
const { createRequire } = require('node:module');

const { owner, collection, name, implementation, isSchematic } = JSON.parse(process.argv[2]);
const root = process.cwd();
const attempt = (step) => { try { return step(); } catch { return undefined; } };
const from = (file) => createRequire(file);
const project = path.join(root, 'package.json');
const manifestOf = (name) =>
  from(project).resolve.paths(name).map((folder) => attempt(() => fs.realpathSync(path.join(folder, name, 'package.json')))).find(Boolean) ??
  attempt(() => from(project).resolve(name + '/package.json'));
const manifest = manifestOf(owner);
const own = path.join(path.dirname(manifest), collection);
const list = fs.existsSync(own) ? own : from(manifest).resolve(collection);
const engine = [project, manifestOf('@angular/cli'), list]
  .map((file) => attempt(() => from(file).resolve('@angular-devkit/schematics/tools')))
  .find(Boolean);

function withEngine() {
  const workflow = new (require(engine).NodeWorkflow)(root, { resolvePaths: [root, path.dirname(list)], schemaValidation: true });
  // Dependencies are the plan's to decide.
  workflow.engineHost.registerTaskExecutor({ name: 'node-package', create: async () => async () => {} });
  const logger = new (from(engine)('@angular-devkit/core').logging.Logger)(name);
  logger.subscribe(({ level, message }) => level === 'debug' || console.log(message));
  const run = workflow.execute({ collection: list, schematic: name, options: {}, logger, allowPrivate: true });
  return new Promise((complete, error) => run.subscribe({ complete, error }));
}

async function withTree() {
  const changes = new Map();
  const inRoot = (file) => path.posix.join('/', file).slice(1);
  const at = (file) => path.join(root, inRoot(file));
  const tree = {
    root,
    read: (file, encoding) => attempt(() => fs.readFileSync(at(file), encoding)) ?? null,
    exists: (file) => fs.existsSync(at(file)),
    isFile: (file) => attempt(() => fs.statSync(at(file)).isFile()) ?? false,
    children: (folder) => attempt(() => fs.readdirSync(at(folder))) ?? [],
    write(file, content) {
      changes.set(inRoot(file), { type: tree.exists(file) ? 'UPDATE' : 'CREATE', content: Buffer.from(content) });
      fs.mkdirSync(path.dirname(at(file)), { recursive: true });
      fs.writeFileSync(at(file), content);
    },
    delete(file) {
      changes.set(inRoot(file), { type: 'DELETE', content: null });
      fs.rmSync(at(file), { recursive: true, force: true });
    },
    rename(file, to) {
      if (inRoot(file) === inRoot(to)) return;
      if (tree.isFile(file)) tree.write(to, tree.read(file));
      for (const child of tree.children(file)) tree.rename(file + '/' + child, to + '/' + child);
      tree.delete(file);
    },
    changePermissions: () => {},
    listChanges: () => [...changes].map(([path, change]) => ({ path, ...change })),
  };
  const filesIn = (folder) =>
    tree.isFile(folder) ? [folder] : tree.children(folder).flatMap((child) => (/^(node_modules|\\.git)$/.test(child) ? [] : filesIn(folder + '/' + child)));
  const [file, symbol = 'default'] = implementation.split('#');
  const loaded = from(list)(attempt(() => from(list).resolve(path.resolve(path.dirname(list), file))) ?? file);
  const migrate = loaded[symbol] ?? loaded;
  if (!isSchematic) return migrate(tree, {});
  Object.assign(tree, {
    create: tree.write,
    overwrite: tree.write,
    readText: (file) => tree.read(file, 'utf8'),
    visit: (visitor) => filesIn('').forEach((file) => visitor(file, { path: file, content: tree.read(file) })),
  });
  for (let rule = await migrate({}); typeof rule === 'function'; ) rule = await rule(tree, { logger: console });
}

(isSchematic && engine ? withEngine() : withTree()).then(
  () => process.stdout.write('', () => process.exit(0)),
  (error) => process.stderr.write(String(error?.message ?? error).split('\\nRequire stack:')[0] + '\\n', () => process.exit(1)),
);
`;
