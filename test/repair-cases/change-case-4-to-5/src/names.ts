import * as changeCase from 'change-case';

export const variableName = (title: string) => changeCase.camelCase(title);
export const settingName = (title: string) => changeCase.constantCase(title);
export const columnName = (title: string) => changeCase.snakeCase(title);

export function headerName(title: string): string {
  return `X-${changeCase.headerCase(title)}`;
}
