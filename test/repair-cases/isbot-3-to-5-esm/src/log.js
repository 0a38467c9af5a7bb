export function parseLine(line) {
  const [path, agent] = line.split('\t');
  return { path, agent };
}
