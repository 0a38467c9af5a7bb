/** Bundle-time changes to dependencies. */
export const patches = {
  name: 'patches',
  setup(build) {
    // Ink loads its devtools only under DEV=true, and they are not installed.
    build.onResolve({ filter: /^react-devtools-core$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    build.onLoad({ filter: /.*/, namespace: 'empty' }, () => ({ contents: 'export default {}' }));

    // pacote uses these to run a package's scripts and to verify provenance. apm does neither.
    build.onResolve({ filter: /^(@npmcli\/run-script|sigstore)$/ }, ({ path }) => ({ path, namespace: 'empty' }));
  },
};
