import { posix } from 'node:path';
import type { Workspace } from '../../project/install-root.ts';
import { toolOfFile } from './config-owners.ts';
import type { Packages } from './packages.ts';
import type { Tool } from './tools.ts';

export type ScriptFormat = 'shell' | 'make' | 'docker' | 'procfile' | 'pipeline';

export type FileKind =
  | { is: 'manifest' | 'style' | 'markup' }
  | { is: 'script'; format: ScriptFormat; needsShebang?: true }
  | { is: 'config'; tool: Tool }
  | { is: 'patch'; names: string[] };

const SCRIPT_FILES: [ScriptFormat, RegExp][] = [
  ['shell', /\.(?:sh|bash|zsh)$|(?:^|\/)\.(?:husky|githooks|git-hooks|vite-hooks)\/[\w-]+$/],
  ['make', /(?:^|\/)(?:GNUm|[Mm])akefile$|\.mk$/],
  ['docker', /(?:^|[/.])(?:[Dd]ocker|Container)file(?:\.(?!md$|dockerignore$|[jt]s$)[\w.-]+)?$/],
  ['procfile', /(?:^|\/)Procfile(?:\.\w+)?$/],
  [
    'pipeline',
    /(?:^|\/)(?:(?:\.(?:github|gitea|forgejo)\/workflows|\.circleci|\.buildkite|\.gitlab|\.woodpecker)\/.+|action|[\w.-]*\.gitlab-ci|\.travis|\.drone|\.?appveyor|(?:azure|bitbucket)-pipelines|buildspec|amplify|render|(?:docker-)?compose(?:\.[\w.-]+)?|Taskfile|\.pre-commit-config)\.ya?ml$|(?:^|\/)(?:netlify\.toml|vercel\.json|\.vscode\/tasks\.json)$/,
  ],
];

/** The `tool` of a use that is a patch of a package. */
export const PATCH = 'patch';
/** As in `@scope+name+1.0.0.patch`, or `parent++name+1.0.0+001+title.dev.patch`. */
const PATCH_FILE = /([^/]+?)\+\d+\.\d+\.\d+[^/]*\.patch$/;

export const STYLESHEET = /\.(?:css|pcss|postcss|s[ac]ss|less|styl)$/i;
const MARKUP =
  /\.(?:x?html?|vue|svelte|astro|mdx|svx|riot|marko|ejs|eta|pug|jade|hbs|handlebars|mustache|njk|nunjucks|liquid|twig|edge|erb|jinja2?|j2|cshtml|blade\.php)$/i;

/** Languages that import packages as JavaScript does, and that apm has no parser for. */
export const UNPARSED_CODE = /\.(?:gjs|gts|marko|coffee|civet|imba|es6)$/i;
/** These tools compile Markdown pages, in which scripts and imports then run. */
const MARKDOWN_COMPILERS = ['vitepress', 'vuepress', '@slidev/cli', '@docusaurus/core', 'mdsvex'];

/** The roles that a file may have for a tool. Most have none, and a hosting service's config can also hold commands. */
export function kindsOf(file: string, workspace: Workspace, packages: Packages): FileKind[] {
  if (file === (workspace.path === '.' ? 'package.json' : `${workspace.path}/package.json`))
    return [{ is: 'manifest' }];
  if (STYLESHEET.test(file)) return [{ is: 'style' }];
  const names = file.endsWith('.patch') ? patchedBy(file, workspace) : [];
  if (names.length > 0) return [{ is: 'patch', names }];
  const isPage = file.endsWith('.md') && MARKDOWN_COMPILERS.some((name) => packages.has(name));
  if (isPage || MARKUP.test(file) || UNPARSED_CODE.test(file)) return [{ is: 'markup' }];
  const tool = toolOfFile(file, workspace, packages);
  const format = scriptFormatOf(file);
  const kinds: FileKind[] = [];
  if (format) kinds.push({ is: 'script', format });
  if (tool) kinds.push({ is: 'config', tool });
  const hasNoExtension = /(?:^|\/)[^./]+$/.test(file);
  return kinds.length === 0 && hasNoExtension ? [{ is: 'script', format: 'shell', needsShebang: true }] : kinds;
}

export function scriptFormatOf(file: string): ScriptFormat | undefined {
  return SCRIPT_FILES.find(([, pattern]) => pattern.test(file))?.[0];
}

/** The package that a file patches, after those that it is nested in. None unless the workspace's scripts apply it. */
function patchedBy(file: string, { path, manifest }: Workspace): string[] {
  const scripts = JSON.stringify(manifest.data.scripts ?? {});
  const [, folder = 'patches'] = /--patch-dir[= ]+([\w./-]+)/.exec(scripts) ?? [];
  const isApplied =
    JSON.stringify(manifest.data).includes('patch-package') && file.startsWith(posix.join(path, folder, '/'));
  const [, chain] = (isApplied && PATCH_FILE.exec(file)) || [];
  return chain?.split('++').map((name) => name.replace('+', '/')) ?? [];
}
