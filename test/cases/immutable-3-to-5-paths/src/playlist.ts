import { Dict, List, OrderedSet, Range, Seq, is } from '@lib/collections';

export interface Track {
  id: string;
  artist: string;
  seconds: number;
}

export class Playlist {
  constructor(private readonly tracks: List<Track> = List<Track>()) {}

  add(track: Track): Playlist {
    return new Playlist(this.tracks.push(track));
  }

  at(position: number): Track {
    return this.tracks.get(position);
  }

  atOr(position: number, fallback: Track): Track {
    return this.tracks.get(position, fallback);
  }

  openingArtist(): string {
    return this.tracks.first().artist;
  }

  artists(): string[] {
    return OrderedSet<string>(this.tracks.toArray().map((track) => track.artist)).toArray();
  }

  equals(other: Playlist): boolean {
    return is(this.tracks, other.tracks);
  }
}

export function playCounts(counts: Dict<string, number>): number[] {
  return counts.toArray();
}

export function playedIds(counts: Dict<string, number>): string[] {
  return counts.keySeq().toArray();
}

export function defaultGenres() {
  return Seq.of('rock', 'jazz');
}

export function defaultMoods() {
  return List.of('calm', 'loud');
}

export function positions(count: number): number[] {
  return Range(0, count).toArray();
}

export function trackNumbers(count: number): number[] {
  return Range(1).take(count).toArray();
}
