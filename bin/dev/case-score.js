// How one report of `apm check` compares with a case's truth.json. test/cases/README.md explains the labels.

const at = ({ file, line }) => `${file}:${line}`;

/** Every line at which a label may be reported. */
function placesOf(label) {
  const sameFile = (label.alsoAccept ?? []).map((line) => ({ file: label.file, line }));
  return [label, ...sameFile, ...(label.alsoAcceptElsewhere ?? [])].map(at);
}

const countOf = (items, counts) => [items.filter(counts).length, items.length];

function verdictFault({ breaking = [], behaviour = [] }, { status, report }) {
  if (!report) return 'no report';
  const isClear = status === 0 && (report.verdicts ?? []).every(({ verdict }) => verdict === 'clear');
  if (breaking.length > 0) return isClear ? 'called clear, and it breaks' : null;
  return behaviour.length === 0 && status !== 0 ? `exit status ${status}, and nothing breaks` : null;
}

/** Each figure is a pair: how many are good, and of how many. `faults` says which are not. */
export function scoreCase(truth, outcome) {
  const { breaking = [], behaviour = [], deprecated = [] } = truth;
  const linesAt = (level) =>
    (outcome.report?.findings ?? []).flatMap((finding) => (finding.level === level ? finding.sites.map(at) : []));
  const claimed = new Set(linesAt('breaking'));
  const leads = new Set(linesAt('possible').filter((line) => !claimed.has(line)));
  const changed = new Set([...breaking, ...behaviour].flatMap(placesOf));
  const labelled = new Set([...changed, ...deprecated.flatMap(placesOf)]);

  const isProved = (label) => placesOf(label).some((line) => claimed.has(line));
  const isFlagged = (label) => isProved(label) || placesOf(label).some((line) => leads.has(line));
  const verdict = verdictFault(truth, outcome);
  return {
    figures: {
      'breaking lines right': countOf([...claimed], (line) => changed.has(line)),
      'breaks proved': countOf(breaking, isProved),
      'breaks at least flagged': countOf(breaking, isFlagged),
      'possible lines worth a look': countOf([...leads], (line) => labelled.has(line)),
      'changes of behaviour flagged': countOf(behaviour, isFlagged),
      'verdicts right': [verdict ? 0 : 1, 1],
    },
    faults: [
      ...(verdict ? [`wrong verdict: ${verdict}`] : []),
      ...[...claimed].filter((line) => !changed.has(line)).map((line) => `false break: ${line}`),
      ...[...leads].filter((line) => !labelled.has(line)).map((line) => `idle lead: ${line}`),
      ...breaking
        .filter((label) => !isProved(label))
        .map((label) => `${isFlagged(label) ? 'only a lead' : 'missed'}: ${at(label)}, ${label.why}`),
    ],
  };
}

export function sumOf(scores) {
  const sums = {};
  for (const [name, [good, all]] of scores.flatMap(({ figures }) => Object.entries(figures))) {
    const [goodSoFar, allSoFar] = sums[name] ?? [0, 0];
    sums[name] = [goodSoFar + good, allSoFar + all];
  }
  return sums;
}

/** The names of the figures whose share is below that of their floor. A figure that is absent is below it. */
export function belowFloor(figures, floors) {
  return Object.keys(floors).filter((name) => {
    if (!figures[name]) return true;
    const [[good, all], [floorGood, floorAll]] = [figures[name], floors[name]];
    return good * floorAll < floorGood * all;
  });
}
