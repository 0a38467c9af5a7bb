import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { scanUsage } from '../../src/usage/scan.ts';
import { makeProject } from '../support/project.ts';
import { declaring, lines, usesIn } from './uses-in.ts';

test('stylesheets load packages, and are compiled by them', async () => {
  expect(
    await usesIn('kit icons colors sass less stylus tailwindcss forms', {
      'src/_colors.scss': '',
      'src/a.css': lines(
        "/* @import 'colors'; @apply x; */",
        '@import url(kit/base.css) layer(x);',
        '@plugin "forms";',
        ".a { composes: b c from 'kit/b.css'; @apply flex; content: '@import \"colors\"' }",
        '.b { src: url("../node_modules/icons/a.woff"), url(colors), url(//colors/x), url(icons/own.png) }',
      ),
      'src/icons/own.png': '',
      'src/b.less': '@import (reference) "~kit/x";',
      'src/deep/kit.scss': lines(
        "@use 'sass:math';",
        "@use 'colors'; // @use 'icons';",
        "@forward 'pkg:icons';",
        "@import 'x', 'kit';",
      ),
    }),
  ).toEqual([
    'sass style src/_colors.scss:1 own',
    'kit style src/a.css:2 kit/base.css',
    'forms style src/a.css:3 forms',
    'kit style src/a.css:4 kit/b.css',
    'tailwindcss style src/a.css:4 own',
    'icons style src/a.css:5 ../node_modules/icons/a.woff',
    'less style src/b.less:1 own',
    'kit style src/b.less:1 ~kit/x',
    'sass style src/deep/kit.scss:1 own',
    'icons style src/deep/kit.scss:3 pkg:icons',
    'kit style src/deep/kit.scss:4 kit',
  ]);
});

test('pages, templates and components load packages, and are compiled by them', async () => {
  expect(
    await usesIn('kit charts debug ejs svelte sass', {
      'App.svelte': lines(
        "<script>import 'charts';</script>",
        '<p />',
        '<style lang="scss">',
        "@use 'kit';",
        '</style>',
      ),
      'index.html': lines(
        '<!-- <script src="node_modules/debug/a.js"></script> -->',
        '<link href="/node_modules/kit/a.css"><a href="https://cdn.test/node_modules/debug">node_modules/debug</a>',
        '<script type="module">',
        "  import { draw } from 'charts'; // import 'debug'",
        '</script>',
      ),
      'post.mdx': lines('import {', '  Chart', "} from 'charts'", '', '```js', "import 'debug'", '```'),
      'views/page.ejs':
        '<%# src="node_modules/debug/a.js" %>\n<script src="<%= root %>/node_modules/kit/a.js"></script>',
    }),
  ).toEqual([
    'svelte template App.svelte:2 own',
    'sass style App.svelte:3 own',
    'kit style App.svelte:4 kit',
    'kit template index.html:2 /node_modules/kit/a.css',
    'charts template index.html:4 charts',
    'charts template post.mdx:3 charts',
    'ejs template views/page.ejs:1 own',
    'kit template views/page.ejs:2 ',
  ]);
});

test("what Vue's markup uses without an import is laid at the package that registers it", async () => {
  const peer = { peerDependencies: { vue: '*' } };
  expect(
    await usesIn('vue elm-ui vue-router store glyphs picker', {
      ...Object.fromEntries(['elm-ui', 'store', 'picker'].map((name) => [`node_modules/${name}/package.json`, peer])),
      'main.js': lines(
        "import { createApp } from 'vue'; import Elm from 'elm-ui'; import { createStore } from 'store';",
        "import { Glyph } from 'glyphs'; import router from './router';",
        "createApp().use(Elm).use(createStore()).use(router).component('app-icon', Glyph).directive('focus', {});",
      ),
      'router.js': "import { createRouter } from 'vue-router';\nexport default createRouter();",
      'parts/SideBar.vue': '<template><nav /></template>',
      'Page.vue': lines(
        "<script setup>import DayPicker from 'picker';</script>",
        '<template>',
        '  <el-button v-if="$route.x" v-focus /><!-- <el-old /> -->',
        '  <RouterLink><AppIcon /></RouterLink>',
        '  <day-picker /><side-bar /><keep-alive><select /></keep-alive>',
        '</template>',
      ),
    }),
  ).toEqual([
    'vue template Page.vue:2 own',
    'elm-ui template Page.vue:3 el-button',
    'vue-router template Page.vue:3 $route.x',
    'vue-router template Page.vue:4 RouterLink',
    'glyphs template Page.vue:4 AppIcon',
    'vue template parts/SideBar.vue:1 own',
  ]);
});

test('a tag that no name explains is laid at the plugins that could bring it', async () => {
  expect(
    await usesIn('vue-widgets vue-router', {
      'main.js': "import W from 'vue-widgets'; import R from 'vue-router';\nVue.use(W); Vue.use(R);",
      'A.vue': '<template><router-view /><fancy-box /></template>',
    }),
  ).toEqual(['vue-router template A.vue:1 router-view', 'vue-widgets template A.vue:1 fancy-box']);
});

test("Angular's templates use its compiler, and the modules that their components list", async () => {
  expect(
    await usesIn('@angular/core @ui/material words glyphs state', {
      'a.html': '<h1>{{ title | translate }}</h1>\n<mat-card [matTooltip]="x"><fa-icon /></mat-card>',
      'a.ts': lines(
        "import { MatCard } from '@ui/material/card'; import { TranslateModule } from 'words';",
        "import { Glyphs } from 'glyphs'; import { StoreModule } from 'state';",
        "@Component({ templateUrl: './a.html', imports: [MatCard, Glyphs] }) class A {}",
        "@Component({ selector: 'mat-own', template: `<mat-card /><mat-own />` }) class B {}",
        '@NgModule({ imports: [TranslateModule.forRoot(), StoreModule.forRoot()] }) class M {}',
      ),
      'plain.html': '<mat-card />',
    }),
  ).toEqual([
    '@angular/core template a.html:1 own',
    'words template a.html:1 translate',
    '@ui/material template a.html:2 mat-card',
    '@ui/material template a.html:2 matTooltip',
    'glyphs template a.ts:3 Glyphs',
    '@angular/core template a.ts:4 own',
    '@ui/material template a.ts:4 mat-card',
  ]);
});

test('an overlay is read in place of a file, and a page in another encoding is read too', async () => {
  const overlay = new Map([['a.css', '\n@import "new";']]);
  const page = Buffer.from('<p>é</p>\n<script src="node_modules/kit/a.js"></script>', 'latin1');
  expect(await usesIn('old new kit', { 'a.css': '@import "old";', 'b.html': page }, { overlay })).toEqual([
    'new style a.css:2 new',
    'kit template b.html:2 node_modules/kit/a.js',
  ]);
});

test("a name that markup takes from its script is marked, under each of Vue's spellings", async () => {
  const script = "import countTo from 'kit'; import { drag, table } from 'kit'; drag();";
  const files = { 'A.vue': `<script>${script}</script>\n<template><count-to /><drag /><table /></template>` };
  const { uses } = await scanUsage(await openProject(makeProject({ 'package.json': declaring('kit'), ...files })));
  expect(uses.map(({ symbol, line, inMarkup }) => [symbol, line, inMarkup])).toEqual([
    ['drag', 1, undefined],
    ['default', 2, true],
    ['drag', 2, true],
  ]);
});
