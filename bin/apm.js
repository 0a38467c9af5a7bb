#!/usr/bin/env node
// The manifest beside this file makes it CommonJS, since starting Node's loader of ES modules takes a twentieth of a list.
const { loadChunk, saveBytecodeAtExit } = require('../dist/chunk-loader.cjs');

saveBytecodeAtExit();
loadChunk('cli.cjs').main(process.argv.slice(2));
