import type { TextFile } from '../../host/files.ts';
import { elementsIn, markupOf } from '../components.ts';
import { isNativeTag } from '../markup.ts';
import { type FileMention, type Snippet, captures, mentionsAt, wholeText } from './mention.ts';
import type { Packages } from './packages.ts';
import { type Registration, type Registrations, wordsOf } from './registrations.ts';

/** What markup gets from a plugin, where the plugin's name does not tell. */
const GLOBALS: [plugin: RegExp, names: RegExp][] = [
  [/^vuetify/, /^(?:v-|V[A-Z]|\$vuetify$)/],
  [/i18n$/, /^(?:\$(?:t[cem]?|rt|d|n|i18n)$|v-t$|[iI]18n)/],
  [
    /^nuxt$/,
    /^(?:[Nn]uxt|\$nuxt$|(?:[Cc]lient|[Dd]ev)-?[Oo]nly$|(?:Head|Html|Body|Title|Meta|Link|Style|Base|NoScript)$)/,
  ],
  [/^vuex$/, /^\$store$/],
  [/pinia/, /^\$pinia$/],
];

const NUXT_CONFIG = /(?:^|\/)nuxt\.config\./;
const VUE_NAME = /<([A-Za-z][\w-]*)(?=[\s/>])|\s(v-[a-z][\w-]*)(?=[\s=:./>])|(?<![\w$.])(\$[a-z]\w*)/g;
const VUE_BUILT_IN =
  /^(?:component|transition(?:group)?|keepalive|teleport|suspense|v(?:if|else|elseif|for|show|model|on|bind|slot|text|html|pre|once|memo|cloak))$/;
/** Where Vue's markup uses components, directives and properties that it does not import, by the package that registers each. */
export function vueGlobals(components: TextFile[], sources: Registrations[], packages: Packages): FileMention[] {
  const all = sources.flatMap(({ registrations }) => registrations);
  const byTag = new Map(all.flatMap(({ tag, name }) => (tag ? [[plain(tag), name] as const] : [])));
  const plugins = [...new Set(all.flatMap((one) => (one.name && extendsVue(one.name, one, packages) ? one.name : [])))];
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
  // A tag that matches no plugin's name is attributed to the plugins that have no other match.
  const explained = new Set([...found.flatMap(({ names }) => names), ...byTag.values()]);
  const unexplained = plugins.filter((name) => !explained.has(name) && !globalsOf(name));
  return found.flatMap(({ file, word, names }) =>
    mentionsAt(word, 'template', names.length > 0 || word.text.startsWith('$') ? names : unexplained).map((one) => ({
      ...one,
      file,
    })),
  );
}

function extendsVue(name: string, { how, file }: Registration, packages: Packages): boolean {
  if (name === 'vue') return false;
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
  const listed = plugins.filter((name) => globalsOf(name)?.test(tag));
  const [first = '', second = first] = wordsOf(tag);
  const start = first === 'v' || first === 'vue' ? second : first;
  // A property such as `$t` is too short to point anywhere.
  if ((listed.length > 0 && first !== 'v') || /^\$.{1,2}$/.test(tag)) return listed;
  const named = plugins.filter(
    (name) => !globalsOf(name) && wordsOf(name).some((word) => !/^vue\d?$/.test(word) && word.startsWith(start)),
  );
  return [...listed, ...named];
}

function globalsOf(plugin: string): RegExp | undefined {
  return GLOBALS.find(([pattern]) => pattern.test(plugin))?.[1];
}

/** One spelling for `DatePicker`, `datePicker` and `date-picker`. */
function plain(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}
