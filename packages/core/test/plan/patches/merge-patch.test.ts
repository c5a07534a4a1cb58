import fc from "fast-check";
import { expect, test } from "vitest";
import { applyMergePatch } from "../../../src/plan/patches/merge-patch.ts";
import { clone } from "../../../src/base/records.ts";
import { SEEDED } from "../config/helpers.ts";
import { records } from "./arbitraries.ts";

const merged = (target: Record<string, unknown>, patch: Record<string, unknown>) => {
  const copy = clone(target);
  applyMergePatch(copy, patch);
  return copy;
};

// From appendix A of RFC 7386.
test.each([
  [{ a: "b" }, { a: "c" }, { a: "c" }],
  [{ a: "b" }, { b: "c" }, { a: "b", b: "c" }],
  [{ a: "b", b: "c" }, { a: null }, { b: "c" }],
  [{ a: ["b"] }, { a: "c" }, { a: "c" }],
  [{ a: "c" }, { a: ["b"] }, { a: ["b"] }],
  [{ a: { b: "c" } }, { a: { b: "d", c: null } }, { a: { b: "d" } }],
  [{ a: [{ b: "c" }] }, { a: [1] }, { a: [1] }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [{}, { a: { bb: { ccc: null } } }, { a: { bb: {} } }],
])("%j patched with %j is %j", (target, patch, expected) => {
  expect(merged(target, patch)).toEqual(expected);
});

test("a patch applied twice does no more than once, and is itself left unchanged", () => {
  const property = fc.property(records, records, records, (target, patch, later) => {
    const before = JSON.stringify(patch);
    const once = merged(target, patch);
    expect(merged(once, patch)).toEqual(once);
    applyMergePatch(once, later);
    expect(JSON.stringify(patch)).toBe(before);
  });
  fc.assert(property, SEEDED);
});

test("__proto__ and constructor reach no prototype", () => {
  const text = '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}}';
  expect(JSON.stringify(merged({}, JSON.parse(text)))).toBe(text);
  expect({}).not.toHaveProperty("polluted");
});
