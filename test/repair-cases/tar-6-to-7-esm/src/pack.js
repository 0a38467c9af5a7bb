import tar from 'tar';

export function packAssets(files) {
  return tar.create({ cwd: 'assets', sync: true, portable: true }, files).read();
}
