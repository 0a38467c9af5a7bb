import archiver from 'archiver';

export function backUp(settings) {
  const archive = archiver('tar', { gzip: true });
  archive.append(JSON.stringify(settings), { name: 'settings.json' });
  archive.finalize();
  return archive;
}
