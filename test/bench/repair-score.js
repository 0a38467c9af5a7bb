// Judges the edits to one case by what compiling and running it gave. test/repair-cases/README.md explains the labels.
import { diffArrays } from 'diff';

const numbers = (first, count) => Array.from({ length: count }, (_, index) => first + index);
const isSamePlace = (a, b) => a.file === b.file && a.line === b.line;
const overlaps = (some, others) => some.some((place) => others.some((other) => isSamePlace(place, other)));

/** For each line of the new text, whether it was edited and which old lines it stands for. */
function originsOf(before, after) {
  const origins = [];
  let next = 1;
  let replaced = [];
  for (const { added, removed, count } of diffArrays(before.split('\n'), after.split('\n'))) {
    const lines = numbers(next, count);
    if (added) {
      const isOneForOne = replaced.length === count;
      origins.push(...lines.map((_, index) => ({ edited: true, lines: isOneForOne ? [replaced[index]] : replaced })));
    } else {
      if (!removed) origins.push(...lines.map((line) => ({ edited: false, lines: [line] })));
      next += count;
    }
    replaced = removed ? lines : [];
  }
  return origins;
}

function placesOf({ file, line, alsoAccept = [], alsoAcceptElsewhere = [] }) {
  return [...[line, ...alsoAccept].map((one) => ({ file, line: one })), ...alsoAcceptElsewhere];
}

/**
 * `sources` maps each file of the case to its text `before` and `after` the edits. `errors` are the compiler's, and
 * `results` are those of `truth.runs`. Gives each broken line's outcome, and the faults that the edits brought.
 */
export function scoreRepairs(truth, sources, { errors, results }) {
  const { breaking, behaviour = [], preExisting = [], runs = [] } = truth;
  const locate = ({ file, line }) => {
    const source = sources.get(file);
    const origin = source && originsOf(source.before, source.after)[line - 1];
    return { edited: origin?.edited ?? false, places: origin?.lines.map((one) => ({ file, line: one })) ?? [] };
  };
  const broken = breaking.flatMap(placesOf);
  const isFault = ({ edited, places }) => edited || !overlaps(places, broken);

  const compiled = errors
    .map((error) => ({ ...locate(error), file: error.file, text: `${error.file}:${error.line} ${error.message}` }))
    .filter(({ places }) => !overlaps(places, preExisting));
  const ran = runs.map((run, index) => {
    const { output, threw, ...thrownAt } = results[index];
    // An import that does not resolve throws from no line. The compiler says which one it is.
    const isUnplaced = threw && !sources.has(thrownAt.file);
    const failure = (isUnplaced && compiled.find(({ file }) => file === run.file)) || locate(thrownAt);
    const isNew = output !== run.before && output !== run.after;
    return {
      places: run.reaches.map((line) => ({ file: run.file, line })),
      passes: output === run.before,
      stoppedAt: failure.places,
      // A call that gets further than it did, and then meets another broken line, has met no fault.
      isFault: failure.edited || (isNew && (!threw || isFault(failure))),
      text: `${run.file} ${run.call} gave ${output}, not ${run.before}`,
    };
  });
  // A line that only behaves differently compiles whatever is done to it, so an edit there needs a call that proves it.
  const unproved = behaviour
    .filter(({ file, line }) => {
      const { before, after } = sources.get(file);
      return !originsOf(before, after).some(({ edited, lines }) => !edited && lines[0] === line);
    })
    .filter(
      (label) => !overlaps([label], broken) && !ran.some(({ places, passes }) => passes && overlaps(places, [label])),
    )
    .map(({ file, line }) => ({
      places: [{ file, line }],
      text: `${file}:${line} was edited, and no call proves it right`,
    }));
  const faults = [...compiled.filter(isFault), ...ran.filter((run) => run.isFault), ...unproved];

  const outcomeOf = (label) => {
    const places = placesOf(label);
    const isHere = (failure) => overlaps(failure.places, places);
    if (faults.some(isHere)) return 'wrong';
    if (compiled.some(isHere)) return 'left';
    const own = ran.filter(isHere);
    if (label.proof === 'runtime') return own.length > 0 && own.every((run) => run.passes) ? 'repaired' : 'left';
    const isStoppedElsewhere = ({ stoppedAt }) => stoppedAt.length > 0 && !overlaps(stoppedAt, places);
    return own.every((run) => run.passes || isStoppedElsewhere(run)) ? 'repaired' : 'left';
  };
  return {
    lines: breaking.map((label) => ({ ...label, outcome: outcomeOf(label) })),
    faults: faults.map(({ text, places }) => ({ text, isOnBrokenLine: overlaps(places, broken) })),
  };
}
