import { connect, project } from './client';

export async function readConfig(api: string) {
  const { data } = await connect(api).repos.getContents({ ...project, path: 'triage.yml' });
  return 'content' in data ? Buffer.from(data.content, 'base64').toString() : '';
}
