import { Octokit } from '@octokit/rest';

export const project = { owner: 'acme', repo: 'widgets' };

export function connect(baseUrl: string) {
  return new Octokit({ baseUrl, userAgent: 'triage-bot' });
}
