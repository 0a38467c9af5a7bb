import { createMachine, interpret } from 'xstate';

const order = createMachine({
  id: 'order',
  initial: 'open',
  context: { currency: 'EUR' },
  states: { open: { on: { PAY: 'paid' } }, paid: { on: { SHIP: 'shipped' } }, shipped: {} },
});

export function pay() {
  const service = interpret(order).start();
  service.send({ type: 'PAY' });
  return service.getSnapshot().matches('paid');
}

export function timeline() {
  const steps = [];
  const service = interpret(order);
  service.onTransition((state) => steps.push(state.value));
  service.start();
  service.send({ type: 'PAY' });
  return steps;
}

export function currentStep() {
  const service = interpret(order).start();
  return service.state.value;
}
