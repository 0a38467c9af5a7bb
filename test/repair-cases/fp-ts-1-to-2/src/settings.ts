import { left, right, isRight, Either } from 'fp-ts/lib/Either';
import { fromNullable, isSome } from 'fp-ts/lib/Option';

type Env = Record<string, string | undefined>;

function parsePort(text: string): Either<string, number> {
  const port = Number(text);
  return Number.isInteger(port) ? right(port) : left('not a port: ' + text);
}

export function region(env: Env): string {
  return fromNullable(env.REGION).getOrElse('north');
}

export function describePort(text: string): string {
  return parsePort(text).fold((problem: string) => problem, (port: number) => 'port ' + port);
}

export function lacksToken(env: Env): boolean {
  return fromNullable(env.TOKEN).isNone();
}

export const isDebug = (env: Env): boolean => isSome(fromNullable(env.DEBUG));
export const isPort = (text: string): boolean => isRight(parsePort(text));
