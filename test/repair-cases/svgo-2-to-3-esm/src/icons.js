import svgo from 'svgo';

export function minify(svg) {
  return svgo.optimize(svg, { plugins: ['removeComments', 'removeMetadata'] }).data;
}

export function withoutIds(svg) {
  return svgo.optimize(svg, { plugins: ['cleanupIDs'] }).data;
}

export function scalable(svg) {
  const plugins = svgo.extendDefaultPlugins([{ name: 'removeViewBox', active: false }]);
  return svgo.optimize(svg, { plugins }).data;
}

export function withoutSize(svg) {
  return svgo.optimize(svg, { plugins: ['removeDimensions'] }).data;
}
