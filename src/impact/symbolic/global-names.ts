/** The globals that every supported Node has, and that the interpreter mirrors. */
export const GLOBALS =
  'Object Function Array String Number Boolean Symbol BigInt RegExp Date Math JSON Reflect Proxy Promise Map Set WeakMap WeakSet WeakRef Error TypeError RangeError SyntaxError ReferenceError EvalError URIError AggregateError ArrayBuffer SharedArrayBuffer DataView Uint8Array Uint8ClampedArray Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array BigInt64Array BigUint64Array Buffer URL URLSearchParams TextEncoder TextDecoder AbortController AbortSignal Event EventTarget Intl console parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent encodeURI decodeURI setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask structuredClone undefined NaN Infinity';

/** They have these too, and the interpreter knows nothing of them. */
export const UNKNOWN_GLOBALS =
  'fetch Request Response Headers FormData Blob ReadableStream WritableStream TransformStream crypto performance WebAssembly atob btoa eval';
