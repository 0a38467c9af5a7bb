import execa from 'execa';

export async function evaluate(expression) {
  const { stdout } = await execa(process.execPath, ['-p', expression]);
  return stdout;
}

export async function exitCodeOf(script) {
  const { exitCode } = await execa(process.execPath, ['-e', script], { reject: false });
  return exitCode;
}
