import { headlineOf } from '../evidence/text/wording.ts';
import { firstFew, plainLine } from '../host/plain-text.ts';
import { type Change, MAY_BE_NULLISH } from './change.ts';
import type { Finding } from './findings.schema.ts';

const LONGEST_HEADLINE = 120;

const CALL_FAULTS = {
  'not-callable': 'is no longer a function',
  'needs-new': "can't be called without new",
  'not-constructor': "can't be called with new",
  refused: "can't be called this way",
};

/**
 * The three forms of a summary: "kit 2.0.0 does this", "With kit 2.0.0, this happens", and "kit: its maintainers'
 * words".
 */
type Sentence = [form: 'it' | 'with' | 'says', text: string];

/** A change in one line that names the target and its new version, and the same without them. */
export function summaryOf(change: Change, target: string, version: string): Pick<Finding, 'summary' | 'brief'> {
  const [form, brief] = sentenceOn(change, target);
  const opening = { it: `${target} ${version} `, with: `With ${target} ${version}, `, says: `${target}: ` }[form];
  return { summary: opening + brief, brief };
}

function sentenceOn(change: Change, target: string): Sentence {
  const name = `\`${change.name}\``;
  const path = 'path' in change && change.path ? `\`${change.path}\`` : name;
  switch (change.kind) {
    case 'module-unloadable':
      return change.name === target ? ['it', "can't be imported"] : ['with', `${name} can't be imported`];
    case 'module-format':
      if (change.now === 'not-for-jest') return ['it', "is an ES module, which Jest can't load as it is set up"];
      if (change.now === 'named-only') return ['it', 'moves what this code uses to a named export'];
      return change.now === 'es-module'
        ? ['it', 'is an ES module, and this code loads it with require()']
        : ['it', 'moves what this code uses to its default export'];
    case 'bundler-refuses':
      return ['it', `is too new for ${change.name} ${change.version}`];
    case 'types-missing':
      return ['it', `has no types for ${name}`];
    case 'export-removed':
      if (change.now === 'undetected') return ['with', `${name} can't be imported by name`];
      if (change.now === 'unseen') return ['it', `does not have ${path}`];
      if (change.name !== 'default') return ['it', `no longer ${change.path ? 'has' : 'exports'} ${path}`];
      return [
        'it',
        `no longer has a default export${(change.module ?? target) === target ? '' : ` in \`${change.module}\``}`,
      ];
    case 'member-removed':
      if (change.throws !== undefined) return ['with', `reading ${path} throws`];
      if (change.now === 'behind-promise') return ['with', `the value that had ${name} is now a promise`];
      if (change.now === 'other-form') return ['with', `${path} has another form`];
      if (change.now === 'no-function') return ['with', `${path} is no longer a function`];
      return change.now ? ['with', `the type of this value has no ${name}`] : ['it', `no longer has ${path}`];
    case 'global-removed':
      return ['it', `no longer declares the global ${name}`];
    case 'option-removed':
      if (change.now === 'refused') return ['it', `no longer takes the option ${name}`];
      return ['it', `no longer reads ${change.path ? `the option ${name} of ${path}` : name}`];
    case 'markup-removed':
      return ['with', `\`<${change.owner}>\` no longer has the ${change.what} ${name}`];
    case 'syntax-removed':
      return ['it', `may no longer take ${name}`];
    case 'assignment-refused':
      return ['with', `${name} can't be assigned`];
    case 'not-callable':
      return ['with', `${path} ${CALL_FAULTS[change.now]}`];
    case 'call-throws':
      return ['with', `this call of ${path} ${change.always ? 'throws' : 'can throw'}`];
    case 'argument-changed':
      return change.now === null
        ? ['with', `${path} ignores argument ${change.position}${change.was ? ` (${change.was})` : ''}`]
        : ['with', `argument ${change.position} of ${path} is ${change.now}, not ${change.was}`];
    case 'argument-unfit':
      return ['with', `${path} calls ${name} on \`${change.argument}\``];
    case 'parameter-removed':
      return ['with', `${path} no longer passes ${name} to its callback`];
    case 'result-changed':
      return ['with', `${path} returns something else`];
    case 'behaviour-changed':
      return ['with', `${path} does something else with such arguments`];
    case 'type-changed': {
      const isAboutValue = !change.isRedeclared && MAY_BE_NULLISH.includes(change.code);
      if (change.name === null || isAboutValue) return ['with', `the compiler says: ${change.message}`];
      const owned = change.owner ? `\`${change.owner}.${change.name}\`` : name;
      const isNamedSlot = change.slot !== null && change.slot !== change.name && /^\D/.test(change.slot);
      if (isNamedSlot) return ['with', `the value of \`${change.slot}\` no longer fits ${owned}`];
      return change.isRedeclared ? ['it', `changes the type of ${owned}`] : ['with', `this no longer fits ${owned}`];
    }
    case 'types-lost':
      return ['with', `values ${change.name === null ? 'here' : `from ${name}`} lose their types`];
    case 'declarations-refused': {
      const types =
        change.packageName === target ? 'its types' : `the types of ${change.packageName} ${change.version}`;
      return ['with', `${types} ${change.needs === null ? 'do not compile' : `need TypeScript ${change.needs}`}`];
    }
    case 'compiler-error':
      return ['it', `reports TS${change.code}: ${change.message}`];
    case 'command-removed':
      return ['it', `no longer has the command \`${[change.owner ?? [], change.name].flat().join(' ')}\``];
    case 'flag-removed':
      return ['it', `no longer takes the flag ${name}`];
    case 'command-fails':
      return ['with', `this use of ${name} fails`];
    case 'config-unread':
      return ['it', `no longer reads ${name}`];
    case 'setting-refused':
      return ['it', `no longer takes ${change.value === null ? 'the setting' : `\`${change.value}\` for`} ${name}`];
    case 'default-changed':
      return ['it', `changes the default of ${name} from ${change.was} to ${change.now}`];
    case 'left-behind':
      return ['with', `${name} stays at ${change.version}`];
    case 'peer-lacks-export':
      return ['with', `${change.user} imports ${name}, which ${change.owner} does not have`];
    case 'patch-fails':
      return ['with', `${name} no longer applies`];
    case 'rules-added':
      return ['with', `${name} turns on ${firstFew(change.rules, 3)}`];
    case 'dependency-missing':
      return ['it', `${change.was === 'bundled' ? 'no longer brings' : 'now needs'} ${name}, which the project lacks`];
    case 'versions-mixed':
      return ['with', `${change.name} gets an object of a major that it was not made for`];
    case 'undeclared-use':
      return ['with', `${change.name} may fail, since it does not say which versions it works with`];
    case 'deprecated':
      return change.packageName === null
        ? ['it', `deprecates ${name}`]
        : ['with', `${change.packageName} deprecates ${name}`];
    case 'release-note': {
      const line = plainLine(headlineOf(change.text) || change.text);
      return ['says', line.length > LONGEST_HEADLINE ? `${line.slice(0, LONGEST_HEADLINE - 1)}…` : line];
    }
  }
}
