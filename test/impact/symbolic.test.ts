import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { functionBodiesIn } from '../../src/impact/symbolic/function-bodies.ts';
import { parseLazily } from '../../src/impact/symbolic/lazy-parse.ts';
import { Machine } from '../../src/impact/symbolic/machine.ts';
import { get } from '../../src/impact/symbolic/properties.ts';
import { isPrimitive } from '../../src/impact/symbolic/values.ts';

function resultOf(body, watch = () => {}) {
  const text = `exports.result = (function () { ${body} })();`;
  const machine = new Machine({ find: () => ({ kind: 'opaque' }), targetOf: () => undefined });
  watch(machine);
  const program = parseLazily(text);
  const { value } = machine.modules.enter({
    path: 'a.js',
    text,
    program,
    target: 'kit',
    loader: 'require',
    interop: true,
  });
  return get(machine, value, 'result');
}

test.each([
  'var a = []; for (var i = 0; i < 5; i++) { if (i === 1) continue; if (i > 3) break; a.push(i); } return a.join();',
  'outer: for (const a of [1, 2]) for (const b of [1, 2]) { if (b === 2) continue outer; if (a === 2) return a + b; }',
  'switch (2) { case 1: return 1; case 2: case 3: var x = 5; break; default: x = 6; } return x;',
  'try { throw new TypeError("no"); } catch (e) { return e instanceof Error && e.message; }',
  'class A { #n = 1; get n() { return this.#n; } static s = 2; } class B extends A { get n() { return super.n + B.s; } } return new B().n;',
  'const { a = 1, b: [c, ...d], ...rest } = { b: [2, 3, 4], e: 5 }; return `${a}${c}${d.length}${Object.keys(rest)[0]}`;',
  'function f() { return [].slice.call(arguments, 1).concat(this.x).join("-"); } return f.bind({ x: 9 }, 1).apply(null, [2, 3]);',
  'var o = Object.create({ a: 1 }, { b: { value: 2 } }); o.c = 3; var k = ""; for (var key in o) k += key; return k;',
  'return "a-b-c".replace(/-(\\w)/g, (_, letter) => letter.toUpperCase());',
  'const m = new Map([[1, "a"]]); m.set(2, "b"); m.delete(1); return [...m.keys(), m.has(1), ...new Set([3, 3])].join();',
  'var o = { a: null }; o.a ??= 4; return o.b?.c ?? typeof missing + o.a + (null == undefined) + ("1" == 1);',
  'function* cut(s) { for (const c of s.split("")) yield c; return "end"; } const t = cut("ab"); return t.next().value + t.next().value + t.next().value + t.next().done;',
  'var a = [], i = 0; a[i++] = i; a[i++] = i; return a.join();',
  'var head = {}, tail = head; tail.next = tail = { n: 1 }; return head.next.n;',
  'var a = [1, 1, 0], i = 0; a[i++] += 2; a[i++]++; a[i++] ||= 5; return a.join() + i;',
])('agrees with an engine on: %s', (body) => {
  expect(resultOf(body)).toBe(runInNewContext(`(function () { ${body} })()`));
});

test.each([
  'var x = 1; if (outside) x = 2; return x;',
  'var n = 0; outside.forEach(() => { n++; }); return n > 1;',
  'var n = 1; outside(() => { n++; }); return n < 3;',
  'var a = [...outside]; a.push(...outside); return a.length > 0;',
  'var o = { length: outside }; [].push.call(o, 1); [].pop.call(o); return o.length > 0;',
  'var a = []; if (outside) a.push(1); return a.length > 0;',
  'var a = [1]; if (outside) a.push(2); if (outside) a.push(3); return a.length > 1;',
  'var a = [1]; if (outside) a.push(2); if (outside) a.push(3); a.pop(); return a.length > 0;',
  'var a = [1]; if (outside) a.push(2); if (outside) a.push(3); outside(a); return a.length > 0;',
  'var a = []; if (outside) a.push(1); a[3] = 1; return a.length > 2;',
  'if (outside) return 1; return 2;',
  'var n = 0; while (outside()) n++; return n;',
  'var o = {}; o[outside] = 1; return o.a;',
  'var o = {}; outside(o); return "a" in o;',
  'var seen = false; outside.forEach(() => { seen = true; }); return seen;',
  'try { outside(); return true; } catch { return false; }',
  'var n = 0; while (n >= 0) n++; return n;',
  'function f(n) { return f(n + 1); } return f(0);',
  'function* cut(s) { if (outside) yield 1; yield s; } return cut("a").next().value;',
  'function* cut(s) { yield* outside; yield s; } return cut("a").next().value;',
  'var n = 0; function* cut(s) { n++; yield s; } cut("a"); return n === 1 || outside;',
])('claims nothing about: %s', (body) => {
  expect(isPrimitive(resultOf(body))).toBe(false);
});

test.each(['map((one) => one)', 'reduce((sum, one) => sum + one)'])(
  'once the steps are spent, the work of %s grows with the list and no faster',
  (call) => {
    const stepsFor = (length) => {
      let spend;
      const body = `var list = [${'1,'.repeat(length)}]; if (outside) list.${call}; return list[0];`;
      expect(isPrimitive(resultOf(body, ({ budget }) => (spend = vi.spyOn(budget, 'spend'))))).toBe(false);
      return spend.mock.calls.reduce((sum, [steps]) => sum + steps, 0);
    };
    expect(stepsFor(60_000)).toBeLessThan(2.5 * stepsFor(30_000));
  },
);

test('a branch that throws leaves no trace', () => {
  expect(resultOf('var x = 1; if (outside) { x = 2; throw x; } return x;')).toBe(1);
});

test('only the bodies of functions are left for later, whatever their strings, patterns and comments hold', () => {
  const filler = `/* ${'} '.repeat(40)}*/`;
  const body = `{ ${filler} if (a) /}/.test('}'); return /[/}]/.source + "}" + \`}\${{ a }.a / 2}\` + a / 4 / 1; }`;
  const text = `var a = 8, mix = () => Object; class A extends mix(a) { ${filler} m(a) ${body} } if (a) { ${filler} } var f = (a) => ${body};`;
  expect(functionBodiesIn(text).map(({ start, end }) => text.slice(start, end))).toEqual([body, body]);
  expect(resultOf(`${text} return f(4) + new A().m(8);`)).toBe('[/}]}}21[/}]}}42');
  expect(functionBodiesIn(`${text} }`)).toEqual([]);
  expect(isPrimitive(resultOf(`function f() { ${filler} return <b />; } return f();`))).toBe(false);
});
