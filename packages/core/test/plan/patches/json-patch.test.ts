import fc from "fast-check";
import { createPatch } from "rfc6902";
import { expect, test } from "vitest";
import { CopyBudget } from "../../../src/plan/yaml/limits.ts";
import { applyJsonPatch } from "../../../src/plan/patches/json-patch.ts";
import { readJsonPatch } from "../../../src/plan/patches/read.ts";
import { clone } from "../../../src/base/records.ts";
import { SEEDED } from "../config/helpers.ts";
import { records } from "./arbitraries.ts";

const patched = (patch: string, document: Record<string, unknown> = { list: [1, 2], map: { a: 1 } }) =>
  applyJsonPatch(clone(document), readJsonPatch(patch), {
    label: "The patch",
    remedy: "",
    budget: new CopyBudget(),
  });

test("another implementation's diff turns one document into the other", () => {
  const property = fc.property(records, records, (from, to) => {
    expect(patched(JSON.stringify(createPatch(from, to), null, "\t"), from)).toEqual(to);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["{op: add, path: /list/-, value: 3}", { list: [1, 2, 3] }],
  ["{op: add, path: /list/0, value: 0}", { list: [0, 1, 2] }],
  ["{op: add, path: /list/-1, value: 3}", { list: [1, 2, 3] }],
  ["{op: remove, path: /list/-1}", { list: [1] }],
  ["{op: replace, path: /list/-2, value: no}", { list: [false, 2] }],
  ["{op: move, from: /list/0, path: /list/1}", { list: [2, 1] }],
  ["{op: copy, from: /map, path: /list/0}, {op: remove, path: /map/a}", { list: [{ a: 1 }, 1, 2] }],
  ["{op: test, path: /map, value: {a: 1}}, {op: add, path: /a~1b~0, value: 1}", { "a/b~": 1 }],
  ["{op: replace, path: '', value: {all: new}}", { all: "new" }],
])("%s applies", (operations, expected) => {
  expect(patched(`[${operations}]`)).toMatchObject(expected);
});

test.each([
  ["{op: add, path: /none/a, value: 1}", 'operation 1 (add "/none/a"): "/none" does not exist'],
  ["{op: replace, path: /map/b, value: 1}", '"/map/b" does not exist'],
  ["{op: remove, path: /list/2}", "beyond the list's end"],
  ["{op: add, path: /list/3, value: 1}", "beyond the list's end"],
  ["{op: add, path: /list/name, value: 1}", "must end in an index"],
  ["{op: add, path: /map/a/b, value: 1}", "neither a map nor a list"],
  ["{op: test, path: /map/a, value: '1'}", "a different one"],
  ["{op: move, from: /map, path: /map/b}", '"/map" does not exist'],
  ["{op: remove, path: ''}", "must stay a map"],
  ["{op: add, path: /__proto__/polluted, value: 1}", '"/__proto__" does not exist'],
  [Array(40).fill("{op: copy, from: /list, path: /list/-}").join(","), "copied or moved, which is the limit"],
  [Array(99).fill("{op: copy, from: /map, path: /map/a}").join(","), "nested more than 64"],
])("a patch that does not fit fails: %#", (operations, message) => {
  expect(() => patched(`[${operations}]`)).toThrow(message);
});
