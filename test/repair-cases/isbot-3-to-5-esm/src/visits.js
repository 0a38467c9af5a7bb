import isbot from 'isbot';

export function countPeople(requests) {
  return requests.filter((request) => !isbot(request.agent)).length;
}
