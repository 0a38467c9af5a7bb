const { DateTime, Duration, Settings } = require('luxon');

function opensAt(day, zone) {
  return DateTime.fromObject({ ...day, hour: 9, zone }).toISO();
}

function breakLength(minutes, locale) {
  return Duration.fromObject({ minutes, locale }).toISO();
}

function homeZone() {
  return Settings.defaultZoneName.toUpperCase();
}

function nextDay(iso) {
  return DateTime.fromISO(iso, { zone: 'utc' }).plus({ days: 1 }).toISODate();
}

module.exports = { opensAt, breakLength, homeZone, nextDay };
