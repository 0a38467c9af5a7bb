import type { Gap } from '../detection.ts';

/** It has a file of its own, so that settling uses does not load the interpreter. */
export const LOST_TRACK: Gap = {
  reason: 'any',
  message: "It works with today's code. The new version's could not be followed here, and no types describe it.",
};
