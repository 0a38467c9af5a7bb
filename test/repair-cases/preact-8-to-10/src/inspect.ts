import { h, type VNode } from 'preact';

export const link = (href: string) => h('a', { href }, 'Buy');

export const isLink = (node: VNode<any>) => node.nodeName === 'a';
export const targetOf = (node: VNode<any>) => node.attributes.href;
export const childCount = (node: VNode<any>) => node.children.length;
