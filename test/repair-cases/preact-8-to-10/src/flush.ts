import { rerender } from 'preact';

export const flush = () => rerender();
