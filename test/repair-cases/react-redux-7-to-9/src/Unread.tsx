import { useSelector, type RootStateOrAny } from 'react-redux';

export function Unread() {
  const count = useSelector((state: RootStateOrAny) => state.unread);
  return <span className="badge">{count}</span>;
}
