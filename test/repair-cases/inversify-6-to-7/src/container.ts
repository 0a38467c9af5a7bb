import 'reflect-metadata';
import { Container } from 'inversify';

export function createContainer(): Container {
  const container = new Container();
  container.bind<string>('currency').toConstantValue('EUR');
  container.bind<number>('vat').toConstantValue(0.2);
  return container;
}

export const currency = () => createContainer().get<string>('currency');

export function requestCurrency(): string {
  const request = createContainer().createChild();
  request.bind<string>('user').toConstantValue('ada');
  return `${request.get<string>('user')} pays in ${request.get<string>('currency')}`;
}
