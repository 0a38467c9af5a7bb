export async function shout(text) {
  const loaded = await import('execa');
  const run = loaded.execa ?? loaded.default;
  const script = 'require("fs").readFileSync(0, "utf8").toUpperCase()';
  const { stdout } = await run(process.execPath, ['-p', script], { input: text });
  return stdout;
}
