// Preloaded into the real program. At the FAULT_AT-th call that changes the project or the journals, the process is
// killed, or with FAULT=ENOSPC the disk fills up. A write is cut off half-way.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { FAULT, FAULT_AT, APM_CONFIG_DIR } = process.env;
const isWatched = (target) =>
  typeof target === 'number' ? target > 2 : [process.cwd(), APM_CONFIG_DIR].some((top) => `${target}`.startsWith(top));
let calls = 0;

for (const name of FAULT === 'ENOSPC' ? ['writeFileSync'] : ['writeFileSync', 'renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    const isIdle = name === 'rmSync' && !fs.existsSync(target);
    if (isIdle || !isWatched(target) || ++calls < Number(FAULT_AT)) return real(target, ...rest);
    if (name === 'writeFileSync') real(target, rest[0].slice(0, rest[0].length / 2));
    if (FAULT !== 'ENOSPC') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('no space left on device'), { code: FAULT });
  };
}
syncBuiltinESMExports();
