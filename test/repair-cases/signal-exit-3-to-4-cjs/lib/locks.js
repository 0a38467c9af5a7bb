const onExit = require('signal-exit');

function hold(locks, name) {
  locks.add(name);
  const forget = onExit(() => locks.delete(name));
  return () => {
    forget();
    locks.delete(name);
  };
}

module.exports = { hold };
