const geolib = require('geolib');

function inRange(address, depot) {
  return geolib.isPointInCircle(address, depot, 5000);
}

function inZone(address, zone) {
  return geolib.isPointInside(address, zone);
}

module.exports = { inRange, inZone };
