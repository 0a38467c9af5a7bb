import { isObservable } from 'rxjs';
import { isPromise } from 'rxjs/internal-compatibility';

export function isAsync(value: unknown): boolean {
  return isObservable(value) || isPromise(value);
}
