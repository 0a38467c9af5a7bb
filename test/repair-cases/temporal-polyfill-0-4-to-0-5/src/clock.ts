import { Temporal } from '@js-temporal/polyfill';

export function expiryOf(seconds: number): string {
  return Temporal.Instant.fromEpochSeconds(seconds).toString();
}

export function claimFor(moment: string): number {
  return Temporal.Instant.from(moment).epochSeconds;
}

export function offsetAt(zone: string, moment: string): string {
  return new Temporal.TimeZone(zone).getOffsetStringFor(moment);
}

export function renewalDay(start: string, months: number): string {
  return Temporal.PlainDate.from(start).add({ months }).toString();
}
