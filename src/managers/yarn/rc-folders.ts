import { dirname } from 'node:path';

/** The folder and each one above it, nearest first. Both generations read an rc file in every one. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
