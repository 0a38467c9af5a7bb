import { once } from 'node:events';
import { parse } from 'node:path';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import { ApmError, codeOf, messageOf } from '../../host/errors.ts';

interface Position {
  /** Absolute, so that no editor can take it for an option. */
  path: string;
  line: number;
  column: number;
}

/** The user's editor, with the arguments that open a file at a position. No shell reads any of it. */
export function editorCommand(setting: string | undefined, { path, line, column }: Position): [string, ...string[]] {
  const words = (setting?.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  const [program, ...own] = words;
  if (!program) throw new ApmError('no-editor', 'No editor is set.', { hint: 'Set EDITOR, as in EDITOR=vim.' });
  const { name } = parse(program);
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(name))
    return [program, ...own, '--goto', `${path}:${line}:${column}`];
  if (/^(subl|zed|hx)$/.test(name)) return [program, ...own, `${path}:${line}:${column}`];
  return [program, ...own, `+${line}`, path];
}

export async function runEditor([program, ...args]: [string, ...string[]]): Promise<void> {
  // While the editor has the terminal, ctrl-c is meant for it.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  const editor = spawn(program, args, { stdio: 'inherit' });
  const forget = onExit(() => void editor.kill());
  try {
    await once(editor, 'close');
  } catch (cause) {
    throw new ApmError('no-editor', `Can't start ${program}: ${codeOf(cause) ?? messageOf(cause)}.`, {
      hint: 'Check EDITOR.',
    });
  } finally {
    forget();
    process.off('SIGINT', ignore);
  }
}
