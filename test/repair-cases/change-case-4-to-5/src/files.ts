import { paramCase, pascalCase } from 'change-case';

export function componentFile(title: string) {
  return { name: pascalCase(title), path: `components/${paramCase(title)}.tsx` };
}
