import type { Selector } from '../selectors/selector.ts';

export function storedVerdict(_selector: Selector): 'QUALIFIED' | 'NOT_QUALIFIED' | 'NOT_AVAILABLE' {
  return 'NOT_AVAILABLE';
}
