import { open } from '@deploy/config';

export function setImage(text: string, image: string): string {
  const doc = open(text);
  doc.setIn(['service', 'image'], image);
  doc.commentBefore = ' Managed by deploy';
  return doc.toString();
}

export function anchorNames(text: string): string[] {
  return open(text).anchors.getNames();
}

export function problems(text: string): string[] {
  return open(text).errors.map((error) => error.message);
}

export function explain(text: string): void {
  for (const warning of open(text).warnings) {
    warning.makePretty();
  }
}

export function replicas(text: string): number {
  const doc = open(text);
  return doc.has('replicas') ? Number(doc.get('replicas')) : 1;
}

export function replicasOrZero(text: string): number {
  return open(text).get('replicas') ?? 0;
}
