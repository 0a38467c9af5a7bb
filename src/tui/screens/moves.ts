import { type Line, accent, line, muted, strong, widthOf } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';

/** `name 1.0.0 → 2.0.0`, on as many lines as it takes not to clip a version. */
export function moveTitle(name: string, from: string | null, to: string | null, width: number): Line[] {
  const versions = line(from ?? '', to !== null && line(muted(' → '), accent(to)));
  const whole = line(strong(name), ' ', versions);
  if (widthOf(whole) <= width) return [whole];
  const second = widthOf(versions) <= width ? [versions] : paragraph(versions.map(({ text }) => text).join(''), width);
  return [...paragraph(name, width, 'strong'), ...second];
}
