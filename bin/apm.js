#!/usr/bin/env node
import module from 'node:module';

// From Node 22 on, later runs skip compiling the program.
module.enableCompileCache?.();

const { main } = await import('../dist/cli.js');
await main(process.argv.slice(2));
