import { SearchIcon } from '@heroicons/react/outline';

export function SearchButton() {
  return <button><SearchIcon className="h-6 w-6" /> Search</button>;
}
