import { connect, project } from './client';

export async function requestReview(api: string, pull_number: number, team: string) {
  await connect(api).pulls.createReviewRequest({ ...project, pull_number, team_reviewers: [team] });
}

export async function markPassed(api: string, sha: string) {
  await connect(api).repos.createStatus({ ...project, sha, state: 'success', context: 'triage' });
}

export async function comment(api: string, issue_number: number, body: string) {
  await connect(api).issues.createComment({ ...project, issue_number, body });
}
