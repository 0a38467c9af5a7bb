import { Observable, Subscription, combineLatest, iif, of } from 'rxjs';

export function render(hits$: Observable<string[]>, show: (text: string) => void): Subscription {
  return hits$.subscribe(
    (hits) => show(hits.join(', ')),
    (error) => show(String(error)),
  );
}

export function badge(count$: Observable<number>, label$: Observable<string>, show: (text: string) => void) {
  return combineLatest([count$, label$]).subscribe({ next: ([count, label]) => show(`${count} ${label}`) });
}

export function hint(isEmpty: () => boolean) {
  return iif(isEmpty, of('Type to search'));
}

export function group(first: Subscription, second: Subscription): Subscription {
  const all = new Subscription();
  all.add(first).add(second);
  return all;
}

export function track(all: Subscription, seen: Set<Subscription>, next: Subscription): void {
  all.add(next);
  seen.add(all).add(next);
}
