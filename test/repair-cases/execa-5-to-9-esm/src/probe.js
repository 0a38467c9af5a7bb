import execa from 'execa';

export function valueOf(expression) {
  return execa.sync(process.execPath, ['-p', expression]).stdout;
}
