// The part of node:assert/strict that the API tests use, for the web worker host.

function fail(message = 'Failed'): never {
  throw new Error(message);
}

/** Equal values have equal descriptions, whatever the order of their keys. */
function describeValue(value: unknown): string {
  if (Array.isArray(value) || value instanceof Uint8Array) return `[${[...value].map(describeValue).join(', ')}]`;
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${describeValue(field)}`);
  return `{${fields.sort().join(', ')}}`;
}

function ok(value: unknown, message = 'Expected a truthy value.'): void {
  if (!value) fail(message);
}

function equal(actual: unknown, expected: unknown): void {
  ok(Object.is(actual, expected), `Expected ${describeValue(expected)}; got ${describeValue(actual)}.`);
}

function deepEqual(actual: unknown, expected: unknown): void {
  equal(describeValue(actual), describeValue(expected));
}

function match(text: string, pattern: RegExp): void {
  ok(pattern.test(text), `Expected ${pattern} to match ${describeValue(text)}.`);
}

async function rejects(promise: PromiseLike<unknown>, pattern: RegExp): Promise<void> {
  match(await promise.then(() => fail('Expected a rejection.'), String), pattern);
}

export default { fail, ok, equal, deepEqual, match, rejects };
