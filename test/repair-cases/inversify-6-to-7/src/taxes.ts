import { createContainer } from './container';

export function reducedRate(): number {
  const container = createContainer();
  container.bind<number>('rate').toConstantValue(0.07).whenTargetNamed('reduced');
  return container.getNamed<number>('rate', 'reduced');
}

export function gross(net: number): number {
  const container = createContainer();
  container.bind<number>('factor').toDynamicValue((context) => 1 + context.container.get<number>('vat'));
  return net * container.get<number>('factor');
}

export const hasVat = () => createContainer().isBound('vat');
