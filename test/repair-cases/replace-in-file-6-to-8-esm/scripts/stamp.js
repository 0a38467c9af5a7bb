import replace from 'replace-in-file';

export async function stampVersion(version, { dry = false } = {}) {
  const results = await replace({ files: 'site/*.html', from: /__VERSION__/g, to: version, dry });
  return results.filter((result) => result.hasChanged).map((result) => result.file);
}
