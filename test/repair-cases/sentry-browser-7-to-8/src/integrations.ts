import * as Sentry from '@sentry/browser';

export function quietBreadcrumbs() {
  return new Sentry.Integrations.Breadcrumbs({ console: false });
}

export function tracing() {
  return new Sentry.BrowserTracing();
}

export function dedupe() {
  return Sentry.dedupeIntegration();
}
