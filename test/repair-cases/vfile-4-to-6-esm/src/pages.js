import vfile from 'vfile';

export function asHtml(path, text) {
  const file = vfile({ path, contents: text });
  file.extname = '.html';
  return { path: file.path, text: String(file) };
}
