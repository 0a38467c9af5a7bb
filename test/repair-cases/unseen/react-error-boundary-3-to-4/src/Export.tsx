import { useErrorHandler } from 'react-error-boundary';

export function Export({ start }: { start: () => Promise<void> }) {
  const handleError = useErrorHandler();
  return <button onClick={() => start().catch(handleError)}>Export</button>;
}
