import UAParser from 'ua-parser-js';

export function browserOf(userAgent) {
  const { name, major } = new UAParser(userAgent).getBrowser();
  return `${name} ${major}`;
}
