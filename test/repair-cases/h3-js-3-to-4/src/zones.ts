import * as h3 from 'h3-js';

const RESOLUTION = 8;

export function zoneOf(lat: number, lng: number): string {
  return h3.geoToH3(lat, lng, RESOLUTION);
}

export function neighbours(zone: string): string[] {
  return h3.kRing(zone, 1).sort();
}

export function areaInKm2(zone: string): string {
  return h3.cellArea(zone, 'km2').toFixed(3);
}

export const bearingInRadians = (degrees: number) => h3.degsToRads(degrees).toFixed(4);
