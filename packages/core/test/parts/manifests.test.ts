import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { KindredError } from "../../src/index.ts";
import { applyManifests } from "../../src/parts/manifests/apply.ts";
import { readManifests } from "../../src/parts/manifests/read.ts";
import { parseUserManifest } from "../../src/plan/user-manifest.ts";
import { failureOf } from "../world/world.ts";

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
const read = async (source, env = {}) => [...(await readManifests([source], { env })).keys()];

async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server;
}

test.for([
  ["CRLF and a byte order mark", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["empty documents", `---\n# nothing\n---\n${TEXT}---\n`],
  [
    "a List in JSON with tabs",
    JSON.stringify({ kind: "List", items: [object("a", { data: { text: "ü\nb\n" } })] }, null, "\t"),
  ],
])("a file with %s reads as a clean one", async ([, content]) => {
  expect(await read(folderOf({ "a.yaml": content }))).toEqual(parseUserManifest(TEXT, ""));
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
  expect((await read(folderOf(files))).map(({ metadata }) => metadata.name)).toEqual(["c", "b"]);
});

test("dates and times stay text, as with kubectl", () => {
  const [{ data }] = parseUserManifest(
    `${stringify(object("a"))}data: {a: 2024-01-31, b: 12:30, c: yes, d: 0644}`,
    "",
  );
  expect(data).toEqual({ a: "2024-01-31", b: "12:30", c: true, d: 0o644 });
});

test("any text gives objects or an error that names the file", () => {
  const pieces = fc.array(
    fc.constantFrom(TEXT, "---\n", "- ", ": ", "\t", "*a", "&a ", "{", "kind: List\nitems: [", "<<: ", "1\n"),
  );
  const property = fc.property(pieces, (parts) => {
    try {
      for (const { metadata } of parseUserManifest(parts.join(""), "f.yaml"))
        expect(metadata.name).toBeTypeOf("string");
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
  [{ "a.yaml": "password: [hunter2\n" }, /^(?![^]*hunter2).*a\.yaml:\d: this is not YAML/],
  [{ "a.yaml": Buffer.from("name: é", "latin1") }, /a\.yaml is not UTF-8/],
  [{ "kustomization.yaml": "resources: []" }, /holds a kustomization/],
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

test("a webhook that is still starting is waited for, and any other refusal names the file and the object", async () => {
  const refusals = ['status 500: failed calling webhook "a"', undefined, "status 422: data is invalid"];
  const request = async ({ method, path }) => {
    if (!method) return { resources: [{ kind: "ConfigMap", name: "configmaps", namespaced: true }] };
    const refusal = refusals.shift();
    if (refusal) throw new KindredError("API_ERROR", `PATCH ${path} failed with ${refusal}`);
  };
  const manifests = new Map([
    [object("a"), "a.yaml"],
    [object("b"), "b.yaml"],
  ]);
  expect(
    await failureOf(applyManifests({ request }, manifests, { progress: () => undefined })),
  ).toMatchObject({
    code: "MANIFEST_REFUSED",
    message: 'b.yaml: ConfigMap "b" was refused: data is invalid',
  });
});
