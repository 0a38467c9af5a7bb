import cheerio from 'cheerio';

export function linksOf(html) {
  const $ = cheerio.load(html);
  return $('a[href]')
    .map((_, link) => $(link).attr('href'))
    .get();
}

export function headingOf(html) {
  return cheerio.load(html)('h1').first().text().trim();
}
