import meow from 'meow';

export function restoreArguments(argv) {
  const cli = meow('Usage: restore FILE', { argv, flags: { dryRun: { type: 'boolean' } } });
  return { files: cli.input, dryRun: cli.flags.dryRun };
}

export function saveArguments(argv) {
  const flags = { output: { type: 'string', alias: 'o' } };
  const cli = meow('Usage: save FOLDER', { importMeta: import.meta, argv, flags });
  return { folders: cli.input, output: cli.flags.output };
}

export function pruneArguments(argv) {
  const cli = meow('Usage: prune', { importMeta: import.meta, argv, flags: { keep: { type: 'number', default: 5 } } });
  return cli.flags.keep;
}
