import replace from 'replace-in-file';

export function stampYear(year, { dry = false } = {}) {
  const options = { files: 'site/index.html', from: /__YEAR__/g, to: String(year), countMatches: true, dry };
  const [result] = replace.sync(options);
  return result.numReplacements;
}
