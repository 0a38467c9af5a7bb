const sm = require('sitemap');
const { pages } = require('./pages');

exports.render = async (hostname) => {
  const sitemap = sm.createSitemap({ hostname, cacheTime: 600000, urls: pages() });
  return sitemap.toString();
};
