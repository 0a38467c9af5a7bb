/** Patterns for text that contains a command to run or paste. A plain name in backticks does not match. */
export const COMMAND_FORMS: readonly RegExp[] = [
  // A code block, or a shell's prompt.
  /```|~~~|<(?:pre|script)\b/i,
  /(?:^|\n|`)[ \t]*\$ +[\w./]/,
  // A package manager or a runner, with what it should do.
  /\b(?:npm|pnpm|yarn|bun|deno|corepack) +(?:-{1,2}[a-z]|(?:i|install|ci|add|remove|rm|uninstall|update|up|upgrade|run|exec|x|dlx|create|init|link|publish|audit|dedupe|rebuild|config|cache|global|enable|set|test|start)(?![\w-]))/,
  /\b(?:npx|pnpx|bunx|sudo) +[\w@./-]/,
  /\b(?:pip3?|brew|apt|apt-get|gem|cargo|pod) +(?:install|update|upgrade)\b/,
  /\bgit +(?:clone|checkout|reset|clean|push|pull|rm|apply|config)\b/,
  /\bdocker +(?:run|pull|build|exec|compose)\b/,
  // A system tool, with a flag, a path or an address.
  /\b(?:curl|wget|rm|mv|cp|chmod|chown|sed|bash|sh|zsh|powershell|python3?|node) +(?:-{1,2}[a-z]|https?:|\.{0,2}\/\w|~\/|\+x|[\w/-]+\.(?:[cm]?js|sh|py)\b)/,
  /\| *(?:sh|bash|zsh|iex)\b/,
  // Any program in backticks, where it has a flag or the reader is told to run it.
  /(?<![^\s(["'*_])`[a-z./][\w./@-]*(?: [\w./@:-]+)* --?[a-z][^`\n]*`/,
  /\b(?:[Rr]un|[Ee]xecute):? +`(?:\.\/|[a-z][\w./@-]* +[\w./@-])/,
];

export function holdsCommand(text: string): boolean {
  return COMMAND_FORMS.some((form) => form.test(text));
}
