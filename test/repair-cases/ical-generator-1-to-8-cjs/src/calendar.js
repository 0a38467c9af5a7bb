const ical = require('ical-generator');

const linesOf = (calendar, prefix) => calendar.toString().split('\r\n').filter((line) => line.startsWith(prefix));

function teamCalendar(name) {
  const calendar = ical({ name });
  return linesOf(calendar, 'X-WR-CALNAME');
}

function shiftSummary(summary, start) {
  const calendar = ical();
  calendar.createEvent({ summary, start: new Date(start) });
  return linesOf(calendar, 'SUMMARY');
}

const fileName = (team) => team.toLowerCase() + '.ics';

module.exports = { teamCalendar, shiftSummary, fileName };
