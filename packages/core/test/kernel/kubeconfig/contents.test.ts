import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { editThatAdds } from "../../../src/kernel/kubeconfig/admin.ts";
import { editContents, mentions } from "../../../src/kernel/kubeconfig/contents.ts";
import { LISTS } from "../../../src/kernel/kubeconfig/edit.ts";
import { kubeconfigOf, WORK } from "./fixtures.ts";

const adding = editThatAdds(kubeconfigOf("dev"));
const removing = { name: "kind-dev" };
const apply = (text: string, edit) => editContents(Buffer.from(text), edit, "config").toString();
const read = (text: string) => parse(text, { version: "1.1" });

test("a merge and a removal leave every other byte as it was", () => {
  const merged = apply(WORK, adding);
  expect(read(merged).users).toEqual([...read(WORK).users, adding.entries.users]);
  expect(merged).toContain("current-context: kind-dev   # the usual one\n");
  expect(apply(merged, removing)).toBe(WORK.replace("context: work ", 'context: "" '));
});

test("a removal keeps a current context that is another's", () => {
  const both = apply(apply(WORK, adding), editThatAdds(kubeconfigOf("dev2")));
  expect(read(apply(both, removing))).toMatchObject({
    "current-context": "kind-dev2",
    contexts: [{ name: "work" }, { name: "kind-dev2" }],
  });
});

test.each([
  "",
  "\n",
  "# note",
  "---\n# note\n",
  "--- # note\n...\n",
  "null # note\n",
  "{}\n",
  "apiVersion: v1\nkind: Config\n---\n",
  'apiVersion: v1\nclusters: null # note\ncontexts: ~\ncurrent-context: ""\nkind: Config\nusers: []',
  "apiVersion: v1\nkind: Config\nclusters:\ncontexts: # note\ncurrent-context:\nusers:",
  "  apiVersion: v1\n  kind: Config\n  users:\n    []\n",
  "{apiVersion: v1, kind: Config, users: [{name: kind-dev}]} # note\n",
  "apiVersion: v1\nkind: Config\n? users\n: - name: kind-dev\ncurrent-context: >-\n  old\n",
])("fills in a file that has no other entries: %j", (text) => {
  const merged = apply(text, adding);
  expect(read(merged.replace(/---\n$/, ""))).toEqual(read(kubeconfigOf("dev")));
  expect(merged.includes("# note")).toBe(text.includes("# note"));
});

test("keeps an entry whole that took a value from the one removed", () => {
  const text =
    "users:\n- name: kind-dev\n  user: &shared {token: t}\n# note\n- name: copy\n  user: *shared\n";
  const removed = apply(text, removing);
  expect(read(removed)).toEqual({ users: [{ name: "copy", user: { token: "t" } }] });
  expect(removed).toContain("# note");
});

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(text, "utf16le").swap16()],
])("keeps every character of a file that Windows saved in %s", (_, encode) => {
  const text = `# Zoë 日本 🙂\n${WORK}`;
  const saved = encode(`\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(editContents(saved, adding, "config").toString()).toBe(apply(text, adding).replaceAll("\n", "\r\n"));
  expect(editContents(saved, removing, "config")).toEqual(saved);
  expect(mentions(saved, "work")).toBe(true);
});

test.each([
  ["Latin-1", Buffer.from(`# Zoë\n${WORK}`, "latin1")],
  ["half a surrogate pair", Buffer.from(`\uFEFF# \uD83D\n${WORK}`, "utf16le")],
  ["UTF-16 with no mark", Buffer.from(WORK, "utf16le")],
])("refuses %s rather than garble it", (_, contents) => {
  expect(() => editContents(contents, adding, "config")).toThrow("not UTF-8 text");
});

test("keeps JSON as JSON, indented as before", () => {
  const asJson = (text: string) => `${JSON.stringify(parse(text), undefined, "\t")}\n`;
  expect(apply(asJson(WORK), adding)).toBe(asJson(apply(WORK, adding)));
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

test.each([
  ["users:\n- token: hunter2: x\n", /line 2 is not valid YAML/],
  ['users:\n- token: "hunter2\\q"\n', /line 2 is not valid YAML/],
  ['{"users": [{"token": "hunter2"', /line 1 is not valid YAML/],
  ["users:\n- token: *hunter2\n", /an alias refers to no finished value/],
  ["users: &hunter2\n- token: *hunter2\n", /an alias refers to no finished value/],
  [`a0: &a0 x\n${bomb}\nusers: *a30\n`, /aliases expand without bound/],
  ["hunter2", /not a mapping/],
  ["users: hunter2", /"users" is not a list/],
  ['{"users": ["hunter2"]}', /"users" is not a list/],
  ["users: []\nusers: []\n", /"users" appears more than once/],
  ["users: []\n---\nusers: []\n", /several documents/],
  ["kind: Cluster\n", /"kind" is not Config/],
])("refuses a broken file without quoting it (%#)", (text, reason) => {
  let error;
  try {
    apply(text, adding);
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toMatchObject({ code: "KUBECONFIG_INVALID", message: expect.stringMatching(reason) });
  expect(inspect(error)).not.toContain("hunter2");
});

const value = fc.oneof(
  fc.string(),
  fc.constantFrom(null, "yes", "a\n# b\n", "a\n\n", "- name: kind-dev", [], {}, [null], { name: "kind-dev" }),
);
const names = fc.constantFrom("kind-dev", "kind-dev2", "work", "");
const entries = fc.option(fc.array(fc.record({ first: value, name: names, last: value }), { maxLength: 4 }));
const configs = fc.record(
  { clusters: entries, extra: value, "current-context": fc.option(names), contexts: entries, users: entries },
  { requiredKeys: ["extra"] },
);
const styles = fc.record({
  indent: fc.integer({ min: 2, max: 5 }),
  indentSeq: fc.boolean(),
  directives: fc.boolean(),
  aliasDuplicateObjects: fc.boolean(),
  collectionStyle: fc.constantFrom("any", "any", "any", "flow"),
  nullStr: fc.constantFrom("null", "~"),
  defaultKeyType: fc.constantFrom("PLAIN", "QUOTE_DOUBLE"),
});

test("in any layout, an edit changes the named entries and nothing else", () => {
  const property = fc.property(configs, fc.option(styles), fc.boolean(), (config, style, adds) => {
    const text = style ? stringify(config, { ...style, version: "1.1" }) : JSON.stringify(config);
    const expected = read(text);
    for (const list of LISTS) {
      const old = expected[list] ?? [];
      const index = old.findIndex(({ name }) => name === "kind-dev");
      const others = old.filter(({ name }) => name !== "kind-dev");
      if (adds) others.splice(index < 0 ? old.length : index, 0, adding.entries[list]);
      if (adds || index >= 0) expected[list] = others;
    }
    if (adds) expected["current-context"] = "kind-dev";
    else if (expected["current-context"] === "kind-dev") expected["current-context"] = "";

    const edit = adds ? adding : removing;
    const edited = apply(text, edit);
    expect(read(edited)).toEqual(expected);
    expect(apply(edited, edit)).toBe(edited);
  });
  fc.assert(property, { seed: 4, numRuns: 400 });
});

test("merges into 2,000 contexts", () => {
  const many = (list) => Array.from({ length: 2000 }, (_, n) => `- name: c${n}\n  ${list}: {}\n`).join("");
  const text = `clusters:\n${many("cluster")}contexts:\n${many("context")}users:\n${many("user")}`;
  const merged = apply(text, adding);
  expect(merged.match(/name: /g)).toHaveLength(6003);
  expect(apply(merged, removing)).toBe(`${text}current-context: ""\n`);
});
