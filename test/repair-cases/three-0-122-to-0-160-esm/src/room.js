import * as THREE from 'three';

export function crateCorners(size) {
  const geometry = new THREE.BoxBufferGeometry(size, size, size);
  return geometry.attributes.position.count;
}

export function turn(degrees) {
  return THREE.Math.degToRad(degrees);
}

export function wallPoints(points) {
  const geometry = new THREE.BufferGeometry();
  geometry.addAttribute('position', new THREE.Float32BufferAttribute(points, 3));
  return geometry.getAttribute('position').count;
}

export function toLocal(point, origin) {
  const placement = new THREE.Matrix4().makeTranslation(...origin);
  const inverse = new THREE.Matrix4().getInverse(placement);
  return new THREE.Vector3(...point).applyMatrix4(inverse).toArray();
}

export function distance(from, to) {
  return new THREE.Vector3(...from).distanceTo(new THREE.Vector3(...to));
}
