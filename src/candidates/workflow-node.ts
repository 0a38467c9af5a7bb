import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { readTextFile } from '../host/files.ts';
import { type JsonObject, objectOf, stringOf, stringsOf } from '../host/json.ts';
import { parseYamlObject } from '../managers/yaml.ts';

const USES_MANAGER = /\b(?:npm|pnpm|yarn|bun)\b/;

/** Each Node version, as it is written, that the GitHub workflows of the repository at `top` set up for the project. */
export function workflowNodes(top: string): { path: string; written: string }[] {
  const paths = [
    ...namesIn(top, '.github/workflows').filter((path) => /\.ya?ml$/.test(path)),
    ...namesIn(top, '.github/actions').flatMap((folder) => [`${folder}/action.yml`, `${folder}/action.yaml`]),
  ];
  return paths.flatMap((path) => {
    const workflow = dataOf(top, path);
    const jobs = [workflow.runs, ...Object.values(objectOf(workflow.jobs))].map(objectOf);
    return jobs.flatMap((job) => versionsIn(job, workflow)).map((written) => ({ path, written }));
  });
}

function versionsIn(job: JsonObject, workflow: JsonObject): string[] {
  const steps = [job.steps].flat().map(objectOf);
  // A job that calls no package manager has its Node for some other tool.
  if (!steps.some(({ run, uses }) => USES_MANAGER.test(stringOf(run ?? uses) ?? ''))) return [];
  const matrix = objectOf(objectOf(job.strategy).matrix);
  const scopes: Record<string, unknown[]> = {
    matrix: [matrix, matrix.include].flat(),
    env: [{ ...objectOf(workflow.env), ...objectOf(job.env) }],
  };
  return steps
    .filter(({ uses }) => stringOf(uses)?.startsWith('actions/setup-node@'))
    .flatMap((step) => stringsOf(objectOf(step.with)['node-version']))
    .flatMap((written) => {
      const [, scope, key = ''] = /^\$\{\{\s*(matrix|env)\.([\w-]+)\s*\}\}$/.exec(written) ?? [];
      return scope ? (scopes[scope] ?? []).flatMap((values) => stringsOf(objectOf(values)[key])) : written;
    });
}

function namesIn(top: string, folder: string): string[] {
  try {
    return readdirSync(join(top, folder))
      .sort()
      .map((name) => `${folder}/${name}`);
  } catch {
    return [];
  }
}

/** A workflow that can't be read is ignored. Reporting it is GitHub's job. */
function dataOf(top: string, path: string): JsonObject {
  try {
    const file = readTextFile(top, path);
    return file?.text.includes('actions/setup-node') ? parseYamlObject(file) : {};
  } catch (error) {
    if (error instanceof ApmError) return {};
    throw error;
  }
}
