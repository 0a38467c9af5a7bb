import { posix } from 'node:path';
import { groupBy, uniqueBy } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { elementsIn, markupOf } from '../components.ts';
import { isNativeTag } from '../markup.ts';
import { compilersOf } from './compilers.ts';
import { type FileMention, type Snippet, captures, mentionsAt, partOf, wholeText } from './mention.ts';
import type { Packages } from './packages.ts';
import { type Registration, type Registrations, registrationsIn } from './registrations.ts';

/** What markup gets from a plugin, where the plugin's name does not tell. */
const GLOBALS = new Map([
  ['vuetify', /^(?:v[A-Z-]|V[A-Z]|\$vuetify$)/],
  ['vue-i18n', /^(?:\$(?:t[cem]?|rt|d|n|i18n)$|v-t$|[iI]18n)/],
  [
    'nuxt',
    /^(?:[Nn]uxt|\$nuxt$|(?:[Cc]lient|[Dd]ev)-?[Oo]nly$|(?:Head|Html|Body|Title|Meta|Link|Style|Base|NoScript)$)/,
  ],
  ['vuex', /^\$store$/],
  ['pinia', /^\$pinia$/],
]);

const NUXT_CONFIG = /(?:^|\/)nuxt\.config\./;
const VUE_NAME = /<([A-Za-z][\w-]*)(?=[\s/>])|\s(v-[a-z][\w-]*)(?=[\s=:./>])|(?<![\w$.])(\$[a-z]\w*)/g;
const VUE_BUILT_IN =
  /^(?:component|transition(?:group)?|keepalive|teleport|suspense|v(?:if|else|elseif|for|show|model|on|bind|slot|text|html|pre|once|memo|cloak))$/;
/** A custom tag, an attribute in camel case, or a pipe. */
const ANGULAR_NAME =
  /<([a-z]\w*-[\w-]+)|\s[[(*]*([a-z]+[A-Z]\w*)(?=[\])]*(?:=|\s*\/?>)|\s+[\w[(*#-]+[\])]*=)|(?<!\|)\|\s*([a-z]\w*)/g;

type Owned = Registration & { file: string; name: string | null };

/** Where Vue's markup uses components, directives and properties that it does not import, by the package that registers each. */
export async function vueGlobals(
  components: TextFile[],
  sources: TextFile[],
  packages: Packages,
  task: Task,
): Promise<FileMention[]> {
  const all = (await parsedAll(sources, task)).flatMap(({ source, registrations }) =>
    ownedIn(source, registrations, packages),
  );
  const byTag = new Map(all.flatMap(({ tag, name }) => (tag ? [[plain(tag), name] as const] : [])));
  const plugins = uniqueBy(
    all.filter((one) => extendsVue(one, packages)),
    ({ name }) => name ?? '',
  ).flatMap(({ name }) => name ?? []);
  if (sources.some(({ path }) => NUXT_CONFIG.test(path))) plugins.push('nuxt');
  // A component may be registered by its file's name, after the names of the folders above it.
  const ownNames = new Set(
    components.flatMap(({ path }) => {
      const parts = path.replace(/(?:\/index)?(?:\.\w+)+$/, '').split('/');
      return parts.map((_, start) => plain(parts.slice(start).join('')));
    }),
  );

  const found = components.flatMap(({ path: file, text }) =>
    unimportedNames(text).flatMap((word) => {
      const key = plain(word.text);
      const isOwn = ownNames.has(key.replace(/^lazy/, '')) && !word.text.startsWith('$');
      const names = byTag.has(key) ? [byTag.get(key)] : isOwn ? [null] : bestMatches(word.text, plugins);
      return { file, word, names };
    }),
  );
  // A tag that no name explains comes from one of the plugins that nothing else explains.
  const explained = new Set([...found.flatMap(({ names }) => names), ...byTag.values(), ...GLOBALS.keys()]);
  const unexplained = plugins.filter((name) => !explained.has(name));
  return found.flatMap(({ file, word, names }) =>
    mentionsAt(word, 'template', names.length > 0 || word.text.startsWith('$') ? names : unexplained).map((one) => ({
      ...one,
      file,
    })),
  );
}

function extendsVue({ name, how, file }: Owned, packages: Packages): boolean {
  if (name === null || name === 'vue') return false;
  if (how === 'resolved' || NUXT_CONFIG.test(file)) return true;
  const peers = packages.peersOf(name);
  // Old plugins often declare no peer.
  return name.includes('vue') || (peers ? peers.includes('vue') : how === 'installed');
}

function unimportedNames(text: string): Snippet[] {
  const script = elementsIn(text)
    .map(({ tag, start, end }) => (tag === 'script' ? text.slice(start, end) : ''))
    .join('\n');
  const declared = new Set([
    ...(script.match(/\b(?:v?[A-Z]\w*)/g) ?? []).map(plain),
    ...[...script.matchAll(/\b(components|directives)\s*:\s*\{([^}]*)/g)].flatMap(([, kind, body = '']) =>
      (body.match(/[\w-]+/g) ?? []).map((name) => plain(kind === 'directives' ? `v${name}` : name)),
    ),
    ...(script.match(/(?<=\bimport\s+)\w+/g) ?? []).map(plain),
  ]);
  return captures(wholeText(markupOf(text)), VUE_NAME).filter(
    ({ text: name }) => !isNativeTag(name) && !VUE_BUILT_IN.test(plain(name)) && !declared.has(plain(name)),
  );
}

/** The plugins whose name has a word that starts as the tag does: `el-button` for `element-ui`. */
function bestMatches(tag: string, plugins: string[]): string[] {
  const listed = plugins.filter((name) => GLOBALS.get(name)?.test(tag));
  const byName = (start: string): string[] =>
    plugins.filter((name) => !GLOBALS.has(name) && hasWordStarting(name, start));
  const [first = '', second = first] = wordsOf(tag);
  const named = byName(first === 'v' || first === 'vue' ? second : first);
  return listed.length > 0 && (named.length === 0 || first !== 'v') ? listed : named;
}

/** Angular's templates as uses of its compiler, and of the packages whose modules their components and modules list. */
export async function angularGlobals(
  sources: TextFile[],
  read: (file: string) => string | null,
  packages: Packages,
  task: Task,
): Promise<FileMention[]> {
  const parsed = await parsedAll(sources, task);
  const templates = parsed.flatMap(({ source: { path, text }, templates: own }) =>
    own.flatMap((template) => {
      if ('start' in template) return [{ file: path, markup: partOf(wholeText(text), template.start, template.end) }];
      const file = posix.join(posix.dirname(path), template.url);
      const markup = read(file);
      return markup === null ? [] : [{ file, markup: wholeText(markup) }];
    }),
  );
  const registered = parsed
    .flatMap(({ source, registrations }) => ownedIn(source, registrations, packages))
    .filter(({ how }) => how !== 'made');
  const byPackage = [...groupBy(registered, ({ name }) => name)].flatMap(([name, all]) =>
    name ? [{ name, all, starts: new Set(all.map(({ symbol }) => wordsOf(symbol)[0])) }] : [],
  );

  const mentions = templates.flatMap(({ file, markup }) => {
    const names = captures({ ...markup, text: markupOf(markup.text) }, ANGULAR_NAME).flatMap((word) => {
      const [first = ''] = wordsOf(word.text);
      const owners = byPackage.filter(
        ({ name, starts }) =>
          starts.has(first) || (first !== 'ng' && hasWordStarting(name.replace('angular', ''), first)),
      );
      return mentionsAt(
        word,
        'template',
        owners.map(({ name }) => name),
      );
    });
    return [...compilersOf('angular', 'template', markup.offsetOf(0), { packages }), ...names].map((one) => ({
      ...one,
      file,
    }));
  });
  // Where no name in the markup tells, the list that hands a package to the markup stands for its uses.
  const seen = new Set(mentions.map(({ name }) => name));
  const listed = byPackage.flatMap(({ name, all }) =>
    all.flatMap(({ how, file, offset }): FileMention[] =>
      how === 'listed' && !seen.has(name) ? [{ name, by: 'template', file, offset }] : [],
    ),
  );
  return [...mentions, ...listed];
}

async function parsedAll(sources: TextFile[], task: Task): Promise<(Registrations & { source: TextFile })[]> {
  const parsed: (Registrations & { source: TextFile })[] = [];
  await forEachInSlices(sources, task, (source) => parsed.push({ source, ...registrationsIn(source) }));
  return parsed;
}

function ownedIn({ path }: TextFile, registrations: Registration[], packages: Packages): Owned[] {
  return registrations.map((one) => {
    // A resolver is named after the package whose components it imports.
    const resolved = one.how === 'resolved' ? packages.named(wordsOf(one.symbol).slice(0, -1).join('-')) : null;
    return { ...one, file: path, name: resolved ?? packages.named(one.specifier ?? '') };
  });
}

function hasWordStarting(name: string, start: string): boolean {
  return wordsOf(name).some((word) => !/^vue\d?$/.test(word) && word.startsWith(start));
}

function wordsOf(name: string): string[] {
  return name
    .split(/[^A-Za-z\d]+|(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
}

/** One spelling for `DatePicker`, `datePicker` and `date-picker`. */
function plain(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}
