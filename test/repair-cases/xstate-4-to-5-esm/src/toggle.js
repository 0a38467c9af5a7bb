import { Machine, interpret } from 'xstate';

const toggle = Machine({
  id: 'toggle',
  initial: 'off',
  states: { off: { on: { FLIP: 'on' } }, on: { on: { FLIP: 'off' } } },
});

export function flipOnce() {
  const service = interpret(toggle).start();
  service.send({ type: 'FLIP' });
  return service.getSnapshot().value;
}
