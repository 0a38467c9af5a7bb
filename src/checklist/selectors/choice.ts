import { ApmError } from '../../host/errors.ts';
import { defaultSelector } from './default-selector.ts';
import type { Selector } from './selector.ts';

export interface SelectorOptions {
  /** An OpenAI-compatible endpoint, for a model to choose the quotations. */
  selectorUrl?: string;
  selectorModel?: string;
  /** Run a model that has no qualification record. */
  experimental?: boolean;
  offline?: boolean;
}

const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** The selector that the options name, qualified or not. */
export async function namedSelector({ selectorUrl, selectorModel, offline }: SelectorOptions): Promise<Selector> {
  if (selectorUrl === undefined && selectorModel === undefined) return defaultSelector;
  if (!selectorUrl || !selectorModel?.trim()) throw wrong('A model needs both --selector-url and --selector-model.');
  const url = URL.parse(selectorUrl);
  if (!url || !/^https?:$/.test(url.protocol)) throw wrong("The selector's address must be an http or https URL.");
  if (url.username || url.password) throw wrong("The selector's key belongs in APM_SELECTOR_KEY, not in its address.");
  if (offline && !LOOPBACK.test(url.hostname)) throw wrong('Offline, a selector must be on this machine.');
  const { modelSelector } = await import('./model-selector.ts');
  return modelSelector(url, selectorModel);
}

/**
 * The selector that the options name. It throws if that one is not allowed to run. It makes no request, so call it
 * early.
 */
export async function permittedSelector(options: SelectorOptions): Promise<Selector> {
  const selector = await namedSelector(options);
  if (selector.kind === 'default') return selector;
  const { storedVerdict } = await import('../qualification/records.ts');
  const verdict = storedVerdict(selector);
  const subject = `The model ${selector.identity.model}`;
  const qualify = '`apm qualify` with the same --selector-url and --selector-model';
  if (verdict === 'NOT_QUALIFIED') {
    throw new ApmError('selector-not-qualified', `${subject} is NOT_QUALIFIED: it failed its qualification.`, {
      hint: `Use the default selector or another model, or run ${qualify} again.`,
    });
  }
  if (verdict === 'NOT_AVAILABLE' && !options.experimental) {
    throw new ApmError('selector-not-available', `${subject} is NOT_AVAILABLE: it has no qualification record.`, {
      hint: `Run ${qualify}, or add --experimental.`,
    });
  }
  return selector;
}

function wrong(message: string): ApmError {
  return new ApmError('invalid-option', message);
}
