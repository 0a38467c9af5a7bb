import { ApmError } from '../host/errors.ts';
import { isInside, readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import type { Project } from './project.ts';

/** A source file's text, or nothing where it can't be read. */
export function readableText({ directory }: Pick<Project, 'directory'>, path: string): string {
  try {
    return (isInside(directory, path) && readTextFile(directory, path, LIMITS.sourceBytes)?.text) || '';
  } catch (error) {
    // The scan reports the file as unreadable.
    if (error instanceof ApmError) return '';
    throw error;
  }
}
