const CSI = '\u001B[';
const ROW_START = new RegExp(`(?=${CSI.replace('[', '\\[')}\\d+;1H)`);

/** Collects what a terminal shows as a recording in asciinema's format, version 2. Waits are cut out. */
export function recorderOf(terminal) {
  const events = [];
  let clock = 0;
  let taken = 0;
  return {
    /** Adds the screen as it is now, and holds it for some seconds. */
    hold(seconds) {
      const output = terminal.output();
      events.push([clock, 'o', lastPaints(output.slice(taken))]);
      taken = output.length;
      clock += seconds;
    },
    text() {
      const header = { version: 2, width: terminal.emulator.cols, height: terminal.emulator.rows, title: 'apm' };
      return `${[header, ...events, [clock, 'o', '']].map((each) => JSON.stringify(each)).join('\n')}\n`;
    },
  };
}

/** The session paints whole rows in place, so only the last paint of each row shows. */
function lastPaints(output) {
  const paints = output.replaceAll(`${CSI}?2026h`, '').replaceAll(`${CSI}?2026l`, '').split(ROW_START);
  const rows = new Map(paints.map((paint) => [paint.slice(0, paint.indexOf(';')), paint]));
  return [...rows.values()].join('');
}
