import type { Packages } from './packages.ts';
import { type Setting, keysOf } from './settings.ts';
import { type LoadRule, type Tool, listedTool } from './tools.ts';

/** Keys and options under which tools name a module to load. */
const LOADING =
  /^(?:extends|(?:js|watch|remark|rehype)?plugins?|presets?|parser|(?:experimental)?loaders?|use|requires?|imports?|preload|inject|compilers?|transforms?|transformer|transpiler|(?:test)?(?:reporters?|runner|environment|sequencer|resultsprocessor)|setupfiles(?:afterenv)?|global(?:setup|teardown)|snapshot(?:serializers|resolver)|resolver|(?:custom)?formatter|customsyntax|processors?|adapter|builder|executor|(?:default)?collection|schematiccollections|addons|framework|(?:build)?modules|themes?|css|styles|scripts|polyfills|entry|jsximportsource|importsource|replacement|implementation|changelog|loadnpmtasks|interpreter)$/;
/** Keys that hold a map whose values are modules to load. */
const LOADING_MAP = /^(?:transform|moduleNameMapper|alias|fallback|entry|parser|ProvidePlugin)$/;
/** Keys that hold a list of `{ name: module }`, or one of them. */
const NAMING_KEY = /^(?:name|resolve|package|id)$/;
/** Keys under which a package is only mentioned, and not loaded. */
const INERT =
  /ignore|exclu|external|allow|deny|whitelist|blacklist|chunks|cacheGroups|dedupe|dependencies|packages$|^(?:optimizeDeps|deps|shared|transpile|includes?|startsWith|endsWith|indexOf|match.*|words|\$schema|description|message|log|warn|error|Error)$/i;
/** A plugin, preset or the like counts as loaded wherever its name appears. */
const EXTENSION = /\b(?:plugin|preset|config|loader|reporter|adapter|addon|theme|parser|transformer|resolver|maker)\b/;

export interface Load {
  name: string;
  specifier: string;
  /** The name of the config that is taken from it. */
  config?: string;
  once?: true;
  /** Every file gets it under a free name. */
  isGlobal?: true;
}

/** The packages that a tool loads for one string or key of its config, or for one of its arguments. */
export function loadsOf(setting: Pick<Setting, 'text' | 'path' | 'isKey'>, host: Tool, packages: Packages): Load[] {
  const { text, path, isKey } = setting;
  const keys = keysOf(setting);
  const tool = innermostTool(keys) ?? host;
  const key = keys.at(-1) ?? '';
  const rule = [pluginConfig(tool), ...(tool.loads ?? [])].find((candidate) => applies(candidate, setting, key));
  // A rule's own key is never inert. Neither is `settings`, where a linter lists its resolvers.
  const inertKeys = rule ? keys.slice(0, -1).filter((one) => one !== 'settings') : keys.length > 0 ? keys : [''];
  if (inertKeys.some((one) => isInert(one) || tool.inert?.test(one) || host.inert?.test(one))) return [];

  const alongPath = isKey ? [] : packages.alongPath(text.startsWith('!') ? '' : text);
  if (alongPath.length > 0) return alongPath.map((name) => ({ name, specifier: text }));
  // In `[['name', 'option']]` only the first of the inner list is a module.
  const [outer, inner] = path.slice(-2);
  if (typeof outer === 'number' && typeof inner === 'number' && inner > 0 && !isKey) return [];

  const isGlobal = keys.includes('ProvidePlugin') || undefined;
  const first = (templates: string[], short: string): Load[] => {
    const specifier = templates.flatMap((template) => expand(template, short)).find((one) => packages.named(one));
    const name = specifier && packages.named(specifier);
    return name
      ? [{ name, specifier, config: rule?.text?.exec(text)?.groups?.config, once: rule?.once, isGlobal }]
      : [];
  };
  if (rule) return first(rule.as, rule.text?.exec(text)?.[1] ?? text);
  if (isKey) return [];

  const loadingKey = loadingKeyOf(keys);
  // webpack chains loaders with `!`, and Angular writes a builder as `package:name`.
  if (loadingKey !== null)
    return text.split('!').flatMap((part) => first(conventions(tool, loadingKey), part.replace(/^~|:[\w-]+$/g, '')));
  const name = packages.named(text);
  const isExtension =
    name !== null && /[/-]/.test(name) && (EXTENSION.test(name) || /^@?(\w+)[/-]/.exec(name)?.[1] === tool.name);
  return isExtension && !/\s/.test(text) ? [{ name, specifier: text }] : [];
}

export function isInert(key: string): boolean {
  return INERT.test(key);
}

/** One config can hold another's, as under `babel` or `postcssOptions`. */
function innermostTool(keys: string[]): Tool | undefined {
  return keys.map((key) => listedTool(key.replace(/(?:Options|Config)$/, ''))).findLast((tool) => tool?.loads);
}

/** `extends: 'plugin:x/all'` takes a config from the plugin `x`. */
function pluginConfig({ name }: Tool): LoadRule {
  return { under: /^extends$/, text: /^plugin:(@[^/]+(?:\/[^/]+)?|[^/]+)\/(?<config>.+)/, as: [`${name}-plugin-*`] };
}

function applies(rule: LoadRule, { text, isKey }: Pick<Setting, 'text' | 'isKey'>, key: string): boolean {
  return isKey === (rule.keys ?? false) && rule.under?.test(key) !== false && rule.text?.test(text) !== false;
}

/** The key that makes a string a module, or null. */
function loadingKeyOf(keys: string[]): string | null {
  const [key = '', above = ''] = keys.toReversed();
  const plain = (word: string): string => word.replaceAll('-', '').toLowerCase();
  if ((above === 'resolve' && key === 'modules') || key === 'path') return null;
  if (LOADING.test(plain(key))) return plain(key);
  if (LOADING_MAP.test(above) && !/^(?:find|syntax)$/.test(key)) return 'module';
  return NAMING_KEY.test(key) && LOADING.test(plain(above)) ? plain(above) : null;
}

/** The short names that most tools allow: `x` for `TOOL-plugin-x` and `@TOOL/plugin-x`, and the like. */
function conventions({ name }: Tool, key: string): string[] {
  const [, kind] = /(plugin|preset|reporter|runner|environment|formatter|theme)s?$/.exec(key) ?? [];
  if (/^(?:use|loaders?)$/.test(key)) return ['*-loader', '*'];
  if (key === 'extends') return [`${name}-config-*`, '*'];
  if (!kind) return ['*'];
  return [`${name}-${kind}-*`, `@${name}/${kind}-*`, ...(kind === 'preset' ? ['babel-preset-*'] : []), '*'];
}

/** The specifiers that a template makes of a name. */
function expand(template: string, short: string): string[] {
  const [, scope, rest = ''] = /^(?:(@[^/]+)(?:\/|$))?(.*)$/s.exec(short) ?? [];
  if (template === '*') return [short];
  if (template === '*+') return rest.includes('/') ? [short] : [];
  if (template === '@*') return scope ? [short] : [];
  if (!template.includes('*')) return [template];
  const fill = (pattern: string): string => pattern.replace('*', () => rest.toLowerCase()).replace(/-$/, '');
  // A name that is written in full needs nothing added.
  const fixed = template.replace(/-?\*/, '');
  const inFull = short.includes(fixed) ? [short] : [];
  if (!scope) return [...inFull, fill(template)];
  // Inside its own scope a tool drops its name: `@babel/env` is `@babel/preset-env`.
  const unprefixed = template.replace(`${scope.slice(1)}-`, '');
  return [
    ...inFull,
    `${scope}/${fill(template)}`,
    ...(unprefixed === template ? [] : [`${scope}/${fill(unprefixed)}`, short]),
  ];
}
