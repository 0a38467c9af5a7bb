/** A program that runs another. Lists of options and words are separated by spaces. */
export interface Launcher {
  /**
   * `rest`: its first operand is a program, and the others are that program's. `each`: every operand is a command line.
   * `script`: as `rest`, unless the project has a script of that name. `only-script`: never a program.
   * `each-script`: every operand is a script's name, with what is added to it.
   */
  runs?: 'rest' | 'each' | 'script' | 'only-script' | 'each-script';
  /** The script that it runs without being told. */
  script?: string;
  /** Options after a script's name are its own, up to `--`. */
  keepsOptions?: true;
  /** Its operand may be a package name. With a version, it fetches its own copy. */
  fetches?: true;
  /** Options whose value is the next word. */
  valued?: string;
  /** Options whose value is a command line. */
  lines?: string;
  /** Operands of its own that come before the program. */
  operands?: number;
  subcommands?: Record<string, Launcher>;
  /** Subcommands that run no program of the project. */
  builtIn?: string;
}

const REST: Launcher = { runs: 'rest' };
const ONLY_SCRIPT: Launcher = { runs: 'only-script' };
const NPM_RUN: Launcher = { ...ONLY_SCRIPT, keepsOptions: true };
const EACH_SCRIPT: Launcher = { runs: 'each-script', valued: '--max-parallel --npm-path' };
const SHELL: Launcher = { lines: '-c -ec -lc -ce -xc -euc -exc' };
const NPX: Launcher = {
  runs: 'rest',
  fetches: true,
  valued: '-p --package -w --workspace --prefix --cache',
  lines: '-c --call',
};
const COVERAGE: Launcher = {
  runs: 'rest',
  valued:
    '-r --reporter -i --require -x --exclude -n --include -e --extension -o --report-dir --reports-dir --temp-dir --lines --branches --functions --statements -c --config',
};

const MANAGER_WORDS =
  'add audit bin cache config create dedupe dlx env global help import info init install link list login ls outdated pack patch prune publish rebuild remove set store unlink up update upgrade version why';
const YARN: Launcher = { runs: 'script', valued: '--cwd', builtIn: MANAGER_WORDS };
YARN.subcommands = {
  run: { runs: 'script' },
  exec: REST,
  workspace: { ...YARN, operands: 1, subcommands: { run: { runs: 'script' }, exec: REST } },
  workspaces: { subcommands: { foreach: YARN, run: { runs: 'script' } } },
};
const PNPM_VALUED = '-C --dir -F --filter --workspace-concurrency';

export const LAUNCHERS: Record<string, Launcher> = {
  npx: NPX,
  bunx: NPX,
  npm: {
    valued: '-w --workspace --prefix -C',
    subcommands: {
      exec: NPX,
      x: NPX,
      run: NPM_RUN,
      'run-script': NPM_RUN,
      test: { ...NPM_RUN, script: 'test' },
      t: { ...NPM_RUN, script: 'test' },
      start: { ...NPM_RUN, script: 'start' },
    },
  },
  pnpm: {
    runs: 'script',
    valued: PNPM_VALUED,
    builtIn: MANAGER_WORDS,
    subcommands: { run: ONLY_SCRIPT, exec: { runs: 'rest', valued: PNPM_VALUED } },
  },
  yarn: YARN,
  bun: {
    runs: 'script',
    valued: '--cwd -F --filter',
    builtIn: `${MANAGER_WORDS} build test`,
    subcommands: { run: { runs: 'script' }, x: NPX },
  },
  corepack: REST,
  lerna: { subcommands: { exec: { runs: 'rest', valued: '--scope --ignore --concurrency' } } },

  sh: SHELL,
  bash: SHELL,
  zsh: SHELL,
  eval: { runs: 'each' },
  exec: REST,
  command: REST,
  nohup: REST,
  'dumb-init': REST,
  tini: REST,
  env: { runs: 'rest', valued: '-u -C' },
  sudo: { runs: 'rest', valued: '-u -g' },
  nice: { runs: 'rest', valued: '-n' },
  timeout: { runs: 'rest', valued: '-k -s', operands: 1 },
  xargs: { runs: 'rest', valued: '-n -I -P -L -d' },
  'xvfb-run': { runs: 'rest', valued: '-s --server-args -n' },

  'run-s': EACH_SCRIPT,
  'run-p': EACH_SCRIPT,
  'npm-run-all': EACH_SCRIPT,
  'cross-env': REST,
  'cross-env-shell': REST,
  dotenv: { runs: 'rest', valued: '-e -v -c -f' },
  'env-cmd': { runs: 'rest', valued: '-f --file -e --environments -r --rc-file' },
  nyc: COVERAGE,
  c8: COVERAGE,
  concurrently: {
    runs: 'each',
    valued: '-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --hide',
  },
  'start-server-and-test': { runs: 'each' },
  'start-test': { runs: 'each' },
  nodemon: { lines: '-x --exec' },
  chokidar: { lines: '-c --command' },
  'tsc-watch': { lines: '--onSuccess --onFailure --onFirstSuccess' },
  tsup: { lines: '--onSuccess' },
};

/** Programs that take Node's options. */
export const RUNTIME = /^(?:node|nodejs|bun|deno)$/;

/** Programs whose arguments are only printed, searched for, tested or deleted. */
export const ONLY_SPEAKS = /^(?:echo|printf|rm|rmdir|rimraf|del|del-cli|shx|mkdir|git|grep|test|\[|:)$/;
