import { CheckIcon } from '@heroicons/react/solid';

export function Done() {
  return <p><CheckIcon className="h-5 w-5" /> Done</p>;
}
