/** Expands `${NAME}`, `${NAME?}` and `${NAME:-fallback}` in a setting. A plain one that is not set stays as written. */
export function withVariables(text: string, variables: NodeJS.Dict<string> = process.env): string {
  return text.replace(
    /\$\{(\w+)(?:(\?)|:?-([^}]*))?\}/g,
    (written, name: string, optional?: string, fallback?: string) =>
      variables[name] || (optional ? '' : (fallback ?? variables[name] ?? written)),
  );
}
