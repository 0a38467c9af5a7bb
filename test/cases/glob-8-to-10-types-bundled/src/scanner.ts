import { Glob } from 'glob';
import type { IOptions } from 'glob';
import { EventEmitter } from 'node:events';

export interface ScanSettings {
  pattern: string;
  glob?: IOptions;
  nosort?: boolean;
}

export class Scanner extends EventEmitter {
  start(settings: ScanSettings): () => void {
    const walker = new Glob(settings.pattern, { absolute: true });
    walker.on('match', (file: string) => this.emit('file', file));
    this.on('newListener', () => this.emit('watched'));
    return () => walker.abort();
  }
}

export const defaults: ScanSettings = { pattern: '**/*.json', nosort: true };
