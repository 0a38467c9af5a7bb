import readPkgUp from 'read-pkg-up';

export async function banner(cwd) {
  const { packageJson } = await readPkgUp({ cwd });
  return packageJson.name + ' v' + packageJson.version;
}
