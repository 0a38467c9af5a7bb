import type { Mention, Reading } from './mention.ts';

/** The packages that compile a language, by its extension or the `lang` of a component's block. */
const COMPILERS: [language: RegExp, packages: string[]][] = [
  [/^s[ac]ss$/, ['sass', 'sass-embedded', 'node-sass', 'sass-loader']],
  [/^less$/, ['less', 'less-loader']],
  [/^styl(?:us)?$/, ['stylus', 'stylus-loader']],
  [/^vue$/, ['vue', '@vue/compiler-sfc', 'vue-template-compiler']],
  [/^angular$/, ['@angular/core', '@angular/compiler', '@angular/compiler-cli']],
  [/^mdx$/, ['@mdx-js/mdx', '@mdx-js/loader', '@mdx-js/rollup', '@next/mdx', '@astrojs/mdx']],
  [/^(?:hbs|handlebars)$/, ['handlebars', 'hbs', 'express-handlebars', 'ember-source']],
  [/^(?:njk|nunjucks)$/, ['nunjucks']],
  [/^(?:pug|jade)$/, ['pug', 'jade']],
  [/^liquid$/, ['liquidjs']],
  [/^edge$/, ['edge.js']],
  [/^(?:svelte|astro|marko|ejs|eta|mustache|twig)$/, []],
];

/** What marks plain CSS as written for a package. */
export const DIALECTS: [marker: RegExp, packages: string[]][] = [
  [/@(?:tailwind|apply|screen|theme|utility|variant|custom-variant|config|reference)\s|\btheme\(/, ['tailwindcss']],
];

/** One use for each package that compiles the language. An entry with no packages means the one of the language's name. */
export function compilersOf(
  language: string,
  by: Mention['by'],
  offset: number,
  { packages }: Pick<Reading, 'packages'>,
): Mention[] {
  const [, names] = COMPILERS.find(([pattern]) => pattern.test(language)) ?? [];
  return (names?.length === 0 ? [language] : (names ?? []))
    .filter((name) => packages.has(name))
    .map((name) => ({ name, by, offset, isOwn: true }));
}
