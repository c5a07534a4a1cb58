import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { definitionFiles, servesGatewayApi } from "../src/gateway-api.ts";
import { schema } from "../src/settings.ts";

const DEFINITIONS = "kind: CustomResourceDefinition\na: 1\n---\nkind: CustomResourceDefinition\nb: 2\n";
const BUNDLE = `# Licence\n---\n${DEFINITIONS}---\nkind: ValidatingAdmissionPolicy\n`;

async function setUp() {
  const home = mkdtempSync(join(tmpdir(), "ingress-"));
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response
      .writeHead(url.startsWith("/absent") ? 404 : 200)
      .end(url.startsWith("/login") ? "<html>" : BUNDLE);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    rmSync(home, { recursive: true });
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  const release = {
    version: "v1",
    url: `${origin}/release`,
    sha256: createHash("sha256").update(BUNDLE).digest("hex"),
  };
  const events = [];
  const get = async (settings = {}, env = {}) => {
    const context = {
      settings: schema.parse(settings),
      env: { HOME: home, ...env },
      signal: new AbortController().signal,
    };
    return (await definitionFiles({ ...context, emit: (event) => events.push(event) }, release))[0]?.content;
  };
  return { home, origin, requests, events, get };
}

test("downloads the release once, and keeps only its CRDs", async () => {
  const { get, requests } = await setUp();
  expect([await get(), await get()]).toEqual([DEFINITIONS, DEFINITIONS]);
  expect(requests).toEqual(["/release"]);
});

test("replaces a damaged copy in the cache", async () => {
  const { get, requests, home } = await setUp();
  await get();
  writeFileSync(join(home, ".cache/kindred/gateway-api-v1.yaml"), BUNDLE.slice(0, 50));
  expect([await get(), await get()]).toEqual([DEFINITIONS, DEFINITIONS]);
  expect(requests).toHaveLength(2);
});

test("only warns of a cache that cannot be written", async () => {
  const { get, events, home } = await setUp();
  writeFileSync(join(home, "file"), "");
  expect(await get({}, { XDG_CACHE_HOME: join(home, "file") })).toBe(DEFINITIONS);
  expect(events).toMatchObject([{ type: "warning", remedy: expect.stringContaining("XDG_CACHE_HOME") }]);
});

test("the setting comes before the variable, and an empty variable is none", async () => {
  const { get, requests, origin, home } = await setUp();
  const env = (cache, source) => ({ XDG_CACHE_HOME: join(home, cache), KINDRED_GATEWAY_API_CRDS: source });
  await get({ gatewayApiCrds: `${origin}/setting` }, env("a", `${origin}/variable`));
  await get({}, env("b", `${origin}/variable`));
  await get({}, env("c", ""));
  expect(requests).toEqual(["/setting", "/variable", "/release"]);
});

test.each([
  ["as it is", BUNDLE],
  ["with CRLF and a BOM", `\uFEFF${BUNDLE.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\uFEFF${BUNDLE.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["with no last newline", BUNDLE.trimEnd()],
])("reads a file saved %s", async (_, content) => {
  const { get, requests, home } = await setUp();
  writeFileSync(join(home, "crds.yaml"), content);
  expect(await get({ gatewayApiCrds: join(home, "crds.yaml") })).toBe(DEFINITIONS);
  expect(requests).toEqual([]);
});

test.each([
  ["/login", "its checksum differs"],
  ["/absent", "404"],
])("refuses what %s gives, and shows no secret of the URL", async (path, reason) => {
  const { get, origin } = await setUp();
  const error = await get({
    gatewayApiCrds: `${origin.replace("//", "//me:secret@")}${path}?token=secret`,
  }).catch((error) => error);
  expect(error).toMatchObject({
    code: "INGRESS_FAILED",
    remedy: expect.stringContaining("gatewayApi to false"),
  });
  expect(error.message).toContain(origin + path);
  expect(error.message).toContain(reason);
  expect(error.message).not.toContain("secret");
});

test("names a file that cannot be read", async () => {
  const { get, home } = await setUp();
  await expect(get({ gatewayApiCrds: home })).rejects.toThrow(`${home}: EISDIR`);
});

test("needs nothing for Ingress alone", async () => {
  const { get, requests } = await setUp();
  expect(await get({ gatewayApi: false })).toBeUndefined();
  expect(requests).toEqual([]);
});

test.each([
  ["30", false],
  ["31", true],
  ["37+", true],
])("Kubernetes 1.%s serves the Gateway API: %s", async (minor, expected) => {
  expect(await servesGatewayApi({ request: async () => ({ minor }) }, schema.parse(true), {})).toBe(expected);
});
