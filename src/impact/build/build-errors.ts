import { posix } from 'node:path';
import { flattenDiagnosticMessage } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import { sourceLines } from '../../host/text-form.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { CompileResult, CompilerError } from '../job.ts';
import { placeInMarkup, regionOf } from '../markup/component.ts';
import type { Config } from '../source/configs.ts';
import { packageNeed } from '../types/compiler-needs.ts';
import { sourcePathOf } from '../types/compiler.ts';
import { unreadConfigs } from '../types/detector.ts';
import { portable } from '../types/error-causes.ts';
import type { Workspace } from '../workspace.ts';
import { ownCompiler } from './own-compiler.ts';
import { type Diagnosis, TYPES_ONLY } from './tsc.ts';

const CANNOT_FIND_NAME = [2304, 2552, 18004];
/**
 * Errors about unused names. In a component they can be wrong, because its styles or an unread template may use the
 * name.
 */
const UNUSED = [6133, 6192, 6196, 6198];

/** Every error of a workspace's own build. For this job both mounts show the same install. */
export function buildErrors(workspace: Workspace): CompileResult {
  const { job, configs, compiler } = workspace;
  const errors = [...groupBy(job.files, (file) => configs.of(file))].flatMap(([config, files]) => {
    const isBuilt = (file: string): boolean =>
      config.path !== undefined && (config.checksJs || isTypeScriptFile(compiler.compiledPathOf(file)));
    const loose = files.filter((file) => !isBuilt(file) && workspace.isEdited(file));
    const found = [...builtErrors(workspace, config, files.filter(isBuilt)), ...looseErrors(workspace, config, loose)];
    compiler.release();
    return found;
  });
  return { errors, skipped: unreadConfigs(workspace) };
}

/**
 * Uses the project's own TypeScript if it is a release that apm may run, and if there are no components, which it can't
 * read.
 */
function builtErrors(workspace: Workspace, config: Config, files: string[]): CompilerError[] {
  const { mounts, compiler } = workspace;
  const mount = mounts.after;
  if (config.path === undefined || files.length === 0) return [];
  const folder = posix.dirname(config.path);
  const isPlain = files.every((file) => compiler.compiledPathOf(file) === file);
  workspace.prefetchImportsOf(files);
  const request = { folder, config: config.path, ...TYPES_ONLY, roots: [...config.files] };
  const isOwn = ({ file, isGeneral }: Diagnosis): boolean =>
    isGeneral || file === null || files.includes(file) || mount.packageAt(file) !== undefined;
  const own = isPlain && ownCompiler(mount, folder)?.run(request).errors.filter(isOwn);
  return (own || bundledErrors(workspace, config, files)).map((one) => errorOf(workspace, one, config));
}

function bundledErrors(
  { mounts: { after: mount }, compiler }: Workspace,
  config: Config,
  sources: string[],
): Diagnosis[] {
  const files = sources.map((file) => compiler.compiledPathOf(file));
  const program = compiler.createProgram(mount, [...new Set([...config.files, ...files])], config);
  const libraries = program.getSourceFileNames().filter((file) => mount.packageAt(file) && isDeclarationFile(file));
  const checked = config.options.skipLibCheck ? files : [...files, ...libraries];
  const errors = [...program.getSyntacticDiagnostics(files), ...program.getSemanticDiagnostics(checked)]
    .filter(({ fileName, pos }) => regionOf(mount, fileName, pos) !== 'scaffolding')
    .map((error) => ({ error, file: sourcePathOf(String(error.fileName), mount) }))
    .filter(({ error, file }) => file === error.fileName || !UNUSED.includes(error.code))
    .map(({ error, file }) => ({
      file,
      start: error.pos,
      code: error.code,
      message: flattenDiagnosticMessage(error, '\n'),
    }));
  const tooNew = libraries.flatMap((file) => {
    const need = packageNeed(mount, file, config);
    return need
      ? { file, start: 0, code: 0, message: `It has ${need.what}, which needs TypeScript ${need.since}.` }
      : [];
  });
  return [...errors, ...tooNew];
}

/** The errors that make a file throw even if no build reads it: broken syntax, and undeclared names. */
function looseErrors(workspace: Workspace, config: Config, sources: string[]): CompilerError[] {
  const { mounts, compiler } = workspace;
  if (sources.length === 0) return [];
  const files = sources.map((file) => compiler.compiledPathOf(file));
  const options = { ...config.options, allowJs: true, checkJs: true, noResolve: true, types: [], lib: undefined };
  const program = compiler.createProgram(mounts.after, files, { ...config, options });
  const unnamed = program.getSemanticDiagnostics(files).filter(({ code }) => CANNOT_FIND_NAME.includes(code));
  const errors = [...program.getSyntacticDiagnostics(files), ...unnamed].filter(
    ({ fileName, pos }) => regionOf(mounts.after, fileName, pos) !== 'scaffolding',
  );
  return errors.map((error) => {
    const file = sourcePathOf(String(error.fileName), mounts.after);
    const span = placeInMarkup(mounts.after, file, error.pos, error.end) ?? [error.pos, error.end];
    const missingName = unnamed.includes(error) ? mounts.after.read(file)?.slice(...span) : undefined;
    return {
      ...errorOf(workspace, { file, start: error.pos, code: error.code, message: error.text }, config),
      missingName,
    };
  });
}

function errorOf(workspace: Workspace, { file, start, code, message }: Diagnosis, config: Config): CompilerError {
  const mount = workspace.mounts.after;
  const path = file ?? config.path ?? workspace.job.project;
  const site = workspace.siteAt(path, start);
  const inPackage = mount.packageAt(path) !== undefined;
  return {
    ...site,
    file: inPackage ? `node_modules/${mount.withoutLocations(path)}` : site.file,
    inPackage,
    code,
    message: portable(message, mount),
    text: sourceLines(mount.read(path) ?? '')[site.line - 1]?.trim() ?? '',
  };
}
