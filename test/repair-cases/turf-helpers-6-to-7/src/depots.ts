import { convertLength, featureCollection, point } from '@turf/helpers';
import type { FeatureCollection } from '@turf/helpers';
import type { Position } from '@turf/helpers';

export function layer(places: number[][]): FeatureCollection {
  return featureCollection(places.map((place) => point(place)));
}

export function longitude(place: Position): number {
  return point(place).geometry.coordinates[0];
}

export const inMetres = (km: number): number => Math.round(convertLength(km, 'kilometers', 'meters'));
