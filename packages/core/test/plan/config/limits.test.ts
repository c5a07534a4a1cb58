import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cluster, HEADER, load, refusal } from "./helpers.ts";

const MIB = 1024 * 1024;
const asPatch = (field: string, text: string) => `${field}:\n- ${JSON.stringify(text)}\n`;
const aliasBomb = (levels: number) =>
  Array.from(
    { length: levels },
    (_, n) =>
      `a${n}: &a${n} [${Array(9)
        .fill(n ? `*a${n - 1}` : "x")
        .join(",")}]\n`,
  ).join("");

test("a file of 1 MiB is read, and one byte more is refused", async () => {
  const directory = await mkdtemp(join(tmpdir(), "kindred-config-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  const file = join(directory, "config.yaml");
  const full = `${HEADER}#`.padEnd(MIB - 8, "x") + "\nname: z";

  await writeFile(file, full);
  expect((await load("", { config: { file } })).cluster.name).toBe("z");
  await writeFile(file, `${full}z`);
  expect(await refusal("", { config: { file } })).toBe(
    `${file} is larger than 1 MiB, which is the limit for a config`,
  );
});

test.each([
  ["/dev/zero", "larger than 1 MiB"],
  ["/no/such/config.yaml", "there is no such file"],
  [tmpdir(), "it is a directory"],
])("%s is refused", async (file, message) => {
  expect(await refusal("", { config: { file } })).toContain(message);
});

test("200 nodes are taken", async () => {
  expect((await cluster(`nodes:\n- {}\n${"- role: worker\n".repeat(199)}# the end\n`)).nodes).toHaveLength(
    200,
  );
});

test.each([
  ["201 nodes", `nodes:\n${"- {}\n".repeat(201)}`, "more than 200 nodes"],
  ["100,000 nodes", `nodes:\n${"- {}\n".repeat(100_000)}`, "more than 200 nodes"],
  ["runaway aliases", aliasBomb(30), "aliases add more than"],
  [
    "aliases of a long text",
    `a: &a ${"x".repeat(500_000)}\nb: [${"*a,".repeat(10)}]`,
    "aliases add more than",
  ],
  ["runaway aliases in a patch", asPatch("kubeadmConfigPatches", aliasBomb(30)), "aliases add more than"],
  [
    "aliases spread over patches",
    `kubeadmConfigPatches:\n${`- ${JSON.stringify(aliasBomb(5))}\n`.repeat(3)}`,
    "aliases add more than",
  ],
  ["an alias inside its own anchor", "nodes: &a [*a]", "names no anchor"],
  ["nested brackets", `a: ${"[".repeat(500_000)}`, "nested more than 64"],
  ["nested lists", `a:\n${"- ".repeat(300_000)}`, "nested more than 64"],
  [
    "nesting through aliases",
    Array.from({ length: 99 }, (_, n) => `a${n}: &a${n} [${n ? `*a${n - 1}` : ""}]\n`).join(""),
    "nested more than 64",
  ],
  ["nesting in a YAML patch", asPatch("kubeadmConfigPatches", "[".repeat(500_000)), "nested more than 64"],
  [
    "nesting in a JSON patch",
    asPatch("containerdConfigPatchesJSON6902", "[".repeat(500_000)),
    "nested more than 64",
  ],
  ["nested TOML arrays", asPatch("containerdConfigPatches", `a = ${"[".repeat(500_000)}`), "nested"],
  [
    "nested TOML tables",
    asPatch("containerdConfigPatches", `${"a.".repeat(10_000)}a = 1`),
    "nested more than 64",
  ],
])("%s are refused", async (_, fields, message) => {
  expect(await refusal(HEADER + fields)).toContain(message);
});

// Each ends in brackets that nest too deeply, which would be the error if the text were read that far.
test.each(["]", "}", "[]", "[}", '"" ', "&a "])("a text is not read far past a run of %j", async (stray) => {
  const text = `a: ${stray.repeat(150_000)}\n---\n${"[".repeat(99)}`;
  expect(await refusal(HEADER + text)).toMatch(/c\.yaml:3:\d+: invalid YAML/);
  expect(await refusal(HEADER + asPatch("kubeadmConfigPatches", text))).toContain("invalid YAML");
});

test("a long dotted TOML key is refused before the patch is parsed", async () => {
  const patch = `= not TOML\nx = {${'a . "b".'.repeat(50_000)}c = 1}`;
  expect(await refusal(HEADER + asPatch("containerdConfigPatches", patch))).toContain(
    "at line 2, column 6 of the patch, values are nested more than 64",
  );
});

test("the search for problems ends at 1,000", async () => {
  expect(await refusal(`${HEADER}containerdConfigPatches: [${"'=',".repeat(2000)}]`)).toContain(
    "has at least 1000 problems",
  );
});

test.each([
  ["a list in brackets", (names) => `[\n${names.join(",\n")}\n]`],
  ["a list of quotes", (names) => names.map((name) => `\n  - "${name}"`).join("")],
])("a long config with %s is read whole", async (_, write) => {
  const names = Array.from({ length: 4000 }, (_, n) => `n${n}.example`);
  expect((await cluster(`networking:\n  dnsSearch: ${write(names)}`)).networking.dnsSearch).toEqual(names);
});

test("an object that contains itself is refused", async () => {
  const object: Record<string, unknown> = {};
  object.networking = object;
  expect(await refusal("", { config: { object } })).toContain("nested more than 64");
});
