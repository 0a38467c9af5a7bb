import { BLURRED, type Picture } from '../symbolic/rehearsal.ts';
import { oneLine } from './executions.ts';

/** Whether two values surely differ. A member that the second one adds is no difference. */
export function differ(was: Picture, now: Picture): boolean {
  if (was === BLURRED || now === BLURRED) return false;
  if (!isComposite(was) || !isComposite(now)) return !Object.is(was, now);
  if (Array.isArray(was) !== Array.isArray(now) || was.length !== now.length) return true;
  return Object.keys(was).some((key) => differ(was[key], now[key]));
}

export function isBlurred(picture: Picture): boolean {
  return picture === BLURRED || (isComposite(picture) && Object.values(picture).some(isBlurred));
}

export function isEmpty(picture: Picture): boolean {
  return isComposite(picture)
    ? Object.keys(picture).length === 0
    : [undefined, '', NaN].some((one) => Object.is(one, picture));
}

export function pictureText(picture: Picture): string {
  if (picture === BLURRED) return '…';
  if (Array.isArray(picture)) return oneLine(`[${picture.map(pictureText).join(', ')}]`);
  if (!isComposite(picture)) return oneLine(typeof picture === 'string' ? JSON.stringify(picture) : String(picture));
  const members = Object.entries(picture).map(([key, member]) => `${key}: ${pictureText(member)}`);
  return oneLine(`{${members.join(', ')}}`);
}

function isComposite(picture: Picture): picture is Record<string, Picture> {
  return typeof picture === 'object' && picture !== null;
}
