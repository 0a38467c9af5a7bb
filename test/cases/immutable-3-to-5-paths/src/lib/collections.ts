export { List, Map as Dict, OrderedSet, Range, Seq, is } from 'immutable';
