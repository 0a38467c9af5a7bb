import { groupBy } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { loadsOf } from './loads.ts';
import { type FileMention, type Reading, captures, wholeText } from './mention.ts';
import type { Registrations } from './registrations.ts';
import { listedTool } from './tools.ts';

/** A longer file is generated, and parsing it would make a key press wait. */
const LONGEST_PARSED = 100_000;
/** Their strings are data to test with. */
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec|fixtures?|__fixtures__)\/|\.(?:test|spec)\./;

const REACHES_PAST_IMPORTS =
  /node_modules[/'"`]|\b(?:require|meta)\.resolve\(|\bURL\(\s*['"`][^./]|['"](?:(?:node:)?child_process|execa|shelljs)['"]/;
const VUE_REGISTRATION =
  /\.(?:use|component|directive)\(|\bcreate[A-Z]|Resolver\(|\bGlobal(?:Components|Directives)\b|odules\s*:/;
const ANGULAR_DECORATOR = /@(?:Component|NgModule)\(/;
/** A mock of a file in a package. Comments are matched to pass them over. */
const MOCKED_FILE =
  /^[ \t]*\/\*[^]*?(?:\*\/|$(?!\n))|\/\/.*|\b(?:jest\s*\.(?:mock|doMock|requireActual)|vi\.importActual)\(\s*['"]((?:@[\w.-]+\/)?\w[\w.-]*\/[^'"\n]+)['"]/gm;
const ENVIRONMENT_PRAGMA = /^[ \t]*(?:\/\/|\/?\*+)[ \t]*@(\w+)-environment[ \t]+([\w@./-]+)/dm;

/**
 * The uses that start in source files and are no imports: paths into `node_modules`, commands that the code runs, a test's
 * environment and mocks, and what it registers for markup.
 * What one file registers is used in others, so each workspace is read as a whole.
 */
export async function mentionsInSource(
  readings: Reading[],
  read: (file: string) => string | null,
  task: Task,
): Promise<FileMention[]> {
  const mentions: FileMention[][] = [];
  for (const own of groupBy(readings, ({ workspace }) => workspace).values()) {
    const { packages } = own[0];
    const hasVue = own.some(({ file }) => file.endsWith('.vue'));
    const [components, forVue, forAngular]: [TextFile[], TextFile[], TextFile[]] = [[], [], []];
    const reaching: { text: string; reading: Reading }[] = [];
    await forEachInSlices(own, task, (reading) => {
      const { file: path } = reading;
      const text = read(path) ?? '';
      if (text.includes('-environment')) mentions.push(environmentOf(text, reading));
      if (/(?:ock|Actual)\(/.test(text)) mentions.push(mocksIn(text, reading));
      if (path.endsWith('.vue')) components.push({ path, text });
      else if (hasVue && VUE_REGISTRATION.test(text) && /vue|nuxt/i.test(text)) forVue.push({ path, text });
      if (packages.has('@angular/core') && ANGULAR_DECORATOR.test(text)) forAngular.push({ path, text });
      const mayReach = text.length < LONGEST_PARSED && !TEST_FILE.test(path) && REACHES_PAST_IMPORTS.test(text);
      if (mayReach && packages.mayBeNamedIn(text)) reaching.push({ text, reading });
    });

    if (reaching.length > 0) {
      const { mentionsInProgram } = await import('./programs.ts');
      await forEachInSlices(reaching, task, ({ text, reading }) => {
        mentions.push(mentionsInProgram(text, reading).map((mention) => ({ ...mention, file: reading.file })));
      });
    }
    if (forVue.length + forAngular.length > 0) {
      const [{ registrationsIn }, { vueGlobals }, { angularGlobals }] = await Promise.all([
        import('./registrations.ts'),
        import('./vue-globals.ts'),
        import('./angular-globals.ts'),
      ]);
      const [vue, angular]: [Registrations[], Registrations[]] = [[], []];
      await forEachInSlices(forVue, task, (source) => vue.push(registrationsIn(source, packages)));
      await forEachInSlices(forAngular, task, (source) => angular.push(registrationsIn(source, packages)));
      mentions.push(vueGlobals(components, vue, packages), angularGlobals(angular, read, packages));
    }
  }
  return mentions.flat();
}

function mocksIn(text: string, { file, packages }: Reading): FileMention[] {
  const mocks = captures(wholeText(text), MOCKED_FILE);
  return mocks.flatMap(({ text: specifier, offsetOf }) => {
    const name = packages.named(specifier);
    const offset = offsetOf(0);
    // A virtual mock needs no file.
    const isVirtual = (): boolean =>
      /\bvirtual:\s*true/.test(text.slice(offset).split(/\bjest\.(?:mock|doMock)\(/, 1)[0] ?? '');
    return name && !isVirtual() ? { file, name, by: 'config', offset, load: { specifier, isMock: true } } : [];
  });
}

/** A comment such as `@jest-environment jsdom` does for one file what that key of the runner's config does. */
function environmentOf(text: string, { file, packages }: Reading): FileMention[] {
  const match = ENVIRONMENT_PRAGMA.exec(text);
  const [tool, offset] = [listedTool(match?.[1] ?? ''), match?.indices?.[2]?.[0]];
  if (!tool || offset === undefined) return [];
  return loadsOf({ text: match?.[2] ?? '', path: ['env'], isKey: false }, tool, packages).map(
    ({ name, specifier }) => ({
      file,
      name,
      by: 'config',
      offset,
      tool: tool.name,
      load: { specifier, isPragma: true },
    }),
  );
}
