import { compile, match, pathToRegexp } from 'path-to-regexp';

export function isUserPage(path: string): boolean {
  return pathToRegexp('/users/:id').test(path);
}

export function postParams(path: string) {
  const found = match('/posts/:slug?')(path);
  return found && { ...found.params };
}

export function orderParams(path: string) {
  const found = match('/orders/:id')(path);
  return found && { ...found.params };
}

export function userLink(id: string): string {
  return compile('/users/:id')({ id });
}
