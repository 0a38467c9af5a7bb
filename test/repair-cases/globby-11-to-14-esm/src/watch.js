import globby from 'globby';

export function filesToWatch(input) {
  if (!globby.hasMagic(input)) return [input];
  return globby.sync(input, { onlyFiles: true }).sort();
}
