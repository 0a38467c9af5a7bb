exports.pages = () => [
  { url: '/about', changefreq: 'monthly' },
  { url: '/news', changefreq: 'daily' },
];
