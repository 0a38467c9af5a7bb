import { readTextFile } from '../../host/files.ts';
import { type JsonObject, objectOf } from '../../host/json.ts';
import { fromRecord, scriptsAmong } from '../../managers/build-rules.ts';

const SHELL_PRINTING = /^(?:true|exit 0|echo\b(?:[^"'`$<>|&;\n]|"[^"`$]*"|'[^']*')*)$/;
const NODE_CALL = /^node (?:-e "([^"`$]*)"|-e '([^']*)'|([\w./-]+))$/;
const CONSOLE_CALLS = /^(?:console\.\w+\((?:"[^"\\]*"|'[^'\\]*')?\)[;\s]*)*$/;

/** Whether one of these scripts may do more than print a fixed text, such as a call for funding. */
export function hasWorkingScript(folder: string, manifest: JsonObject, names: string[]): boolean {
  return scriptsAmong(names, manifest).some((name) => !onlyPrints(String(objectOf(manifest.scripts)[name]), folder));
}

function onlyPrints(script: string, folder: string): boolean {
  const [, doubleQuoted, singleQuoted, path] = NODE_CALL.exec(script.trim()) ?? [];
  const code = path ? fromRecord(() => readTextFile(folder, path))?.text : (doubleQuoted ?? singleQuoted);
  return code === undefined ? SHELL_PRINTING.test(script.trim()) : CONSOLE_CALLS.test(code.trim());
}
