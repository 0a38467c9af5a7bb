import { ErrorBoundary, FallbackProps } from 'react-error-boundary';
import { Export } from './Export';

export function Fallback({ error }: FallbackProps) {
  return <p role="alert">{error.message}</p>;
}

export function Panel({ start }: { start: () => Promise<void> }) {
  return (
    <ErrorBoundary FallbackComponent={Fallback}>
      <Export start={start} />
    </ErrorBoundary>
  );
}
