#!/usr/bin/env node
import { createRequire } from 'node:module';

const { loadChunk } = createRequire(import.meta.url)('../dist/chunk-loader.cjs');
await loadChunk('cli.cjs').main(process.argv.slice(2));
