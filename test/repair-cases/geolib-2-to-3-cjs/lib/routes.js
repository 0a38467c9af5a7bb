const geolib = require('geolib');

function metresBetween(from, to) {
  return geolib.getDistance(from, to, 100);
}

function inKilometres(metres) {
  return geolib.convertUnit('km', metres);
}

module.exports = { metresBetween, inKilometres };
