import * as entities from 'html-entities';

export function titleTag(title) {
  return '<title>' + entities.XmlEntities.encode(title) + '</title>';
}

export function dateTag(date) {
  return '<pubDate>' + date.toUTCString() + '</pubDate>';
}
