import * as Sentry from '@sentry/browser';

export function identify(id: string) {
  const scope = new Sentry.Scope();
  scope.setUser({ id });
  return scope.getUser()?.id;
}

export function tagRelease(release: string) {
  Sentry.setCurrentClient(new Sentry.BrowserClient({ integrations: [], stackParser: Sentry.defaultStackParser, transport: Sentry.makeFetchTransport }));
  Sentry.configureScope((scope) => scope.setTag('release', release));
  return Sentry.getCurrentScope().getScopeData().tags.release;
}

export function levelInside() {
  return Sentry.withScope((scope) => {
    scope.setLevel('warning');
    return scope.getScopeData().level;
  });
}
