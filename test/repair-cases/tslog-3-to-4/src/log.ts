import { Logger } from 'tslog';

const root = new Logger({ name: 'worker', type: 'hidden' });

export function loggerFor(job: string) {
  return root.getChildLogger({ name: job });
}

export function quietLogger() {
  return new Logger({ name: 'cron', type: 'hidden', minLevel: 'warn' });
}

export function announce(log: Logger, job: string): string | undefined {
  log.info('starting', job);
  return log.settings.name;
}

export function rootName(): string | undefined {
  root.debug('name requested');
  return root.settings.name;
}
