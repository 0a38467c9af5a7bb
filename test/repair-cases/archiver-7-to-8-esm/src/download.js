import archiver from 'archiver';

export function zipReports(reports, output) {
  const archive = archiver('zip', { zlib: { level: 9 } });
  archive.pipe(output);
  for (const { name, text } of reports) archive.append(text, { name });
  return archive.finalize();
}
