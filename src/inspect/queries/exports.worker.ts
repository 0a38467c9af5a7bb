import { parentPort, workerData } from 'node:worker_threads';
import type { TextFile } from '../../host/files.ts';
import { exportsIn } from './export-syntax.ts';

parentPort?.postMessage(exportsIn(workerData as TextFile));
