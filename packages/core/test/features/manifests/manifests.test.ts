import { once } from "node:events";
import {
  createReadStream,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, normalize, relative } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { Budget, checkDocument, splitDocuments } from "../../../src/kernel/manifests/documents.ts";
import { listManifestFiles } from "../../../src/features/manifests/find.ts";
import { readManifests } from "../../../src/features/manifests/read.ts";
import { failureOf } from "../../world/world.ts";

const object = (name, fields) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, ...fields });
const TEXT = stringify(object("a", { data: { text: "ü\nb\n" } }));

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "kindred-manifests-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const read = (source, env = {}) => readManifests([source], { env });

async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server;
}

test.for([
  ["a byte order mark", `\uFEFF${TEXT}`],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["empty documents", `%YAML 1.1\n---\n# nothing\n--- # first\r\n${TEXT}...\n---`],
])("a file with %s gives the text of a clean one", async ([, content]) => {
  expect(await read(folderOf({ "a.yaml": content }))).toMatchObject([{ text: TEXT }]);
});

test.for([
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["a List in JSON with tabs", JSON.stringify({ kind: "List", items: [object("a")] }, null, "\t")],
  ["JSON objects in a row", JSON.stringify(object("a")).repeat(2)],
  ["a repeated key", `${TEXT}data: {}\n`],
  ["brackets that are not indented", `${TEXT}x:\n  y: [\n1]\n`],
  ["an escaped apostrophe", `${TEXT}x: "it\\'s"\n`],
  ["a name that is merged in", "x: &x {name: a}\napiVersion: v1\nkind: Pod\nmetadata: {<<: *x}\n"],
])("%s, which kubectl takes, is passed on as it is", async ([, text]) => {
  expect(await read(folderOf({ "a.yaml": text }))).toMatchObject([{ text }]);
});

test("a folder is read in order and in depth, without hidden and other files", async () => {
  const named = (name) => stringify(object(name));
  const files = {
    "b.yml": named("b"),
    "a/c.YAML": named("c"),
    ".git/d.yaml": "[",
    "._b.yml": "\0",
    "README.md": "[",
  };
  expect((await read(folderOf(files))).map(({ text }) => text)).toEqual([named("c"), named("b")]);
});

test("a kustomization stands for the files that it and its bases use", async () => {
  const used = {
    "dev/kustomization.yaml":
      "resources: [../base, https://example.test/a.yaml]\npatches: [{path: patch.yaml}]\n" +
      "transformers: [transformer.yaml]\nsecretGenerator: [{name: s, files: [key=data/key.bin], envs: [.env]}]",
    "base/Kustomization": "resources: [app.yaml]\nbases:\n",
    "base/app.yaml": TEXT,
    "dev/patch.yaml": TEXT,
    "dev/transformer.yaml": "kind: PatchTransformer\npath: more.json",
    "dev/more.json": "[]",
    "dev/data/key.bin": Buffer.from([0xff, 0xfe, 0x41, 0]),
    "dev/.env": Buffer.from("A=1"),
  };
  const folder = realpathSync(folderOf({ ...used, "dev/unused.yaml": "[" }));
  const listed = await listManifestFiles([join(folder, "dev"), "https://example.test/b.yaml"]);
  expect(listed.map((path) => relative(folder, path))).toEqual(Object.keys(used).map(normalize));
  const [{ files }] = await read(join(folder, "dev/kustomization.yaml"));
  expect(files.map(({ content }) => content)).toEqual(Object.values(used));
});

const doubling = (item) =>
  Array.from({ length: 30 }, (_, level) => item(`k${level + 1}: &a${level + 1}`, `*a${level}`)).join("");

test.for([
  ["lists in brackets", `k0: &a0 x\n${doubling((key, alias) => `${key} [${alias},${alias}]\n`)}`],
  ["lists in lines", `k0: &a0 x\n${doubling((key, alias) => `${key}\n- ${alias}\n# note\n- ${alias}\n`)}`],
  ["maps", `k0: &a0 x\n${doubling((key, alias) => `${key}\n  a: ${alias}\n\n  b: ${alias}\n`)}`],
  ["one long text", `a: &a |\n${"  text\n".repeat(30_000)}b: [${"*a,".repeat(100)}]\n`],
])("aliases that multiply %s are refused, also at the end of a large document", ([, bomb]) =>
  expect(read(folderOf({ "a.yaml": TEXT + "key: value\n".repeat(100_000) + bomb }))).rejects.toThrow(
    /a\.yaml: YAML aliases add more than 8 MiB/,
  ),
);

test("many aliases of small values in a large document are taken", async () => {
  const text = `${TEXT}x:\n- &a\n  k: v\n- y: &b z\n  big: ${"x".repeat(1e6)}\n${"- [*a, *b]\n".repeat(5000)}`;
  expect(await read(folderOf({ "a.yaml": text }))).toHaveLength(1);
});

test("a file or a download with no end is refused", async () => {
  const server = await serve((_, response) => createReadStream("/dev/zero").pipe(response));
  for (const source of ["/dev/zero", `http://127.0.0.1:${server.address().port}/`])
    await expect(read(source)).rejects.toThrow("larger than 50 MiB in all, which is the limit");
});

test("links are followed, unless they lead in a circle", async () => {
  const folder = folderOf({ "app/inner/a.yaml": TEXT, "shared/b.yaml": TEXT });
  symlinkSync("../shared", join(folder, "app/shared"));
  expect(await read(join(folder, "app"))).toHaveLength(2);
  symlinkSync("..", join(folder, "app/inner/up"));
  await expect(read(join(folder, "app"))).rejects.toThrow(/up links to a folder that holds it/);
});

test("any text is taken, or gives an error that names the file", () => {
  const pieces = fc.array(
    fc.constantFrom(TEXT, "---\n", "- ", ": ", "\t", "*a", "&a ", "{", "kind: List\nitems: [", "<<: ", "1\n"),
  );
  const property = fc.property(pieces, (parts) => {
    try {
      splitDocuments(parts.join(""), "f.yaml", new Budget()).forEach(checkDocument);
    } catch (error) {
      expect(error).toMatchObject({
        code: "INVALID_MANIFEST",
        message: expect.stringMatching(/^f\.yaml:\d+: /),
      });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.for([
  [{ "a.yaml": `${TEXT}---\napiVersion: v1\nkind: Pod\n` }, /a\.yaml:10: this Pod has no "metadata.name"/],
  [{ "a.yaml": "password: [hunter2\n" }, /^(?![^]*hunter2).*a\.yaml:\d: invalid YAML/],
  [{ "a.yaml": Buffer.from("name: é", "latin1") }, /a\.yaml is not UTF-8/],
  [{ "a.yaml": `${TEXT}x: {{ .Values.x }}\n` }, /a\.yaml:9: a key must be text/],
  [{ "kustomization.yaml": "resources: [gone.yaml]" }, /gone\.yaml: there is no such file/],
  [{ "kustomization.yaml": "resources: [a]", "a/b.yaml": TEXT }, /a has no kustomization/],
  [{ "kustomization.yaml": "resources: [.]" }, /includes itself/],
  [{ "kustomization.yaml": "resources: ['https://github.com/a/b/config?ref=v1']" }, /needs git/],
  [{ "base/kustomization.yaml": "", "dev/kustomization.yaml": "bases: [../base]" }, /dev and its base/],
  [{ "notes.txt": "" }, /holds no objects/],
])("%j is refused", ([files, words]) => expect(read(folderOf(files))).rejects.toThrow(words));

test("a missing file is named", () =>
  expect(read(join(folderOf({}), "gone.yaml"))).rejects.toThrow(/gone\.yaml: there is no such file/));

test("a URL is fetched with its login, and a failure quotes neither that nor its query", async () => {
  const server = await serve((request, response) =>
    request.headers.authorization === `Basic ${btoa("me:p@ss")}`
      ? response.end(TEXT)
      : response.writeHead(401).end(),
  );
  const host = `127.0.0.1:${server.address().port}`;
  expect(await read(`http://me:p%40ss@${host}/a.yaml`)).toHaveLength(1);
  expect(await failureOf(read(`http://me:wrong@${host}/a.yaml?token=secret`))).toMatchObject({
    code: "DOWNLOAD_FAILED",
    message: `cannot download http://${host}/a.yaml: the server answered 401 Unauthorized`,
  });
});

test("a URL goes through the proxy", async () => {
  const origin = await serve((_, response) => response.end(TEXT));
  const asked = [];
  const proxy = (await serve()).on("connect", (request, client) => {
    asked.push(request.url);
    client.on("error", () => undefined).write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(origin.address().port, "127.0.0.1").on("error", () => undefined)).pipe(client);
  });
  expect(
    await read("http://files.invalid/a.yaml", { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` }),
  ).toHaveLength(1);
  expect(asked).toEqual(["files.invalid:80"]);
});
