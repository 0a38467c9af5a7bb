import jsonata from 'jsonata';

export function isValidRule(source: string) {
  try {
    jsonata(source);
    return true;
  } catch {
    return false;
  }
}
