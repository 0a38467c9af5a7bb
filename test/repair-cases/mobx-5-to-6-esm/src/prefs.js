import { autorun, observable, runInAction, toJS } from 'mobx';

export function saved(entries) {
  return observable.map(entries).toPOJO();
}

export function recent(names) {
  return observable(names).toJS();
}

export function themes(next) {
  const prefs = observable({ theme: 'light' });
  const seen = [];
  const stop = autorun(() => seen.push(prefs.theme));
  runInAction(() => (prefs.theme = next));
  stop();
  return { seen, prefs: toJS(prefs) };
}
