import { parentPort } from 'node:worker_threads';
import type { TextFile } from '../host/files.ts';
import { analyseFile } from './analyse-file.ts';

parentPort?.on('message', (files: TextFile[]) => {
  parentPort?.postMessage(files.map(analyseFile));
});
