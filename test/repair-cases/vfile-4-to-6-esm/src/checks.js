import vfile from 'vfile';

export function todosIn(text) {
  const file = vfile(text);
  text.split('\n').forEach((line, index) => {
    if (line.includes('TODO')) file.message('Unfinished text', { line: index + 1, column: 1 });
  });
  return file.messages.map((message) => message.line + ' ' + message.reason);
}
