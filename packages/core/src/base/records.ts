// Keys come from users, so `__proto__` and `constructor` must behave as any other.
export type JsonRecord = Record<string, unknown>;

export function isRecord(value: unknown): value is JsonRecord {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype;
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function getOwn(record: JsonRecord, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** `undefined` removes the key. */
export function setOwn(record: JsonRecord, key: string, value: unknown): void {
  if (value === undefined) Reflect.deleteProperty(record, key);
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

export function getPath(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((parent, key) => (isRecord(parent) ? getOwn(parent, key) : undefined), value);
}

/** Copies records and lists, and passes everything else through `leaf`. */
export function mapLeaves(value: unknown, leaf: (value: unknown) => unknown): unknown {
  if (isList(value)) return value.map((item) => mapLeaves(item, leaf));
  if (!isRecord(value)) return leaf(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, leaf)]));
}

export function clone<T>(value: T): T {
  return mapLeaves(value, (leaf) => leaf) as T;
}
