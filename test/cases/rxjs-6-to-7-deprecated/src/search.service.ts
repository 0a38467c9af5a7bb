import { BehaviorSubject, Observable, Subject, of, throwError } from 'rxjs';
import { catchError, defaultIfEmpty, map, mapTo, pluck, switchMap, takeUntil } from 'rxjs/operators';

export interface Page {
  hits: string[];
  total: number;
}

export class SearchService {
  private readonly term$ = new BehaviorSubject('');
  private readonly destroyed$ = new Subject();
  private readonly refreshed$ = new Subject<void>();

  constructor(private readonly fetchPage: (term: string) => Observable<Page>) {}

  results(): Observable<string[]> {
    return this.term$.pipe(
      switchMap((term) => this.fetchPage(term)),
      pluck('hits'),
      catchError(() => of([])),
      takeUntil(this.destroyed$),
    );
  }

  count(term: string): Promise<number> {
    const total$ = this.fetchPage(term).pipe(map((page) => page.total));
    return total$.toPromise();
  }

  async warmUp(): Promise<void> {
    await this.fetchPage('').pipe(mapTo(true)).toPromise();
  }

  firstPage(): Observable<Page | null> {
    return this.fetchPage('').pipe(defaultIfEmpty());
  }

  reject(reason: string): Observable<never> {
    return throwError(new Error(reason));
  }

  refresh(): void {
    this.refreshed$.next();
  }

  destroy(): void {
    this.destroyed$.next();
    this.destroyed$.complete();
  }
}
