import { createMemoryHistory } from 'history';

const atLastStep = () => createMemoryHistory({ initialEntries: ['/cart', '/address', '/pay'], initialIndex: 2 });

export function previousStep(): string {
  const history = atLastStep();
  history.goBack();
  return history.location.pathname;
}

export function redoStep(): string {
  const history = atLastStep();
  history.go(-2);
  history.goForward();
  return history.location.pathname;
}

export function trackPages(): string[] {
  const history = atLastStep();
  const pages: string[] = [];
  history.listen((location) => pages.push(location.pathname));
  history.push('/done');
  return pages;
}

export function receiptLink(id: number): string {
  return atLastStep().createHref({ pathname: '/receipt', search: `?id=${id}` });
}
