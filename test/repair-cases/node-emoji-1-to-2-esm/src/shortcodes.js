export const nameOf = (shortcode) => shortcode.replaceAll(':', '').toLowerCase();
