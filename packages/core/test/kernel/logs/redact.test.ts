import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor } from "../../../src/kernel/logs/redact.ts";
import { secretsIn } from "../../../src/kernel/logs/secrets.ts";
import { failureOf, intercepted, world } from "../../world/world.ts";

const json = (text) => JSON.stringify(text).slice(1, -1);
const goJson = (text) => json(text).replaceAll(/[<>&]/g, (each) => `\\u00${each.charCodeAt(0).toString(16)}`);
const base64 = (text) => Buffer.from(text).toString("base64");
const ESCAPES = [
  (text) => text,
  encodeURIComponent,
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => encodeURIComponent(text).replaceAll("%", "%%"),
  (text) => text.replaceAll("%", "%%"),
  json,
  (text) => json(goJson(text)),
];
const secret = fc
  .array(fc.constantFrom(..."abXY09%@:/\\\"'<&$. \té🙂"), { minLength: 2, maxLength: 150 })
  .map((characters) => `s${characters.join("")}t`);

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test("a secret is taken out however it is escaped and cut up, and all else stays byte for byte", async () => {
  const sizes = [fc.integer({ min: 8000, max: 9000 }), fc.integer({ min: 50, max: 9000 })];
  const property = fc.asyncProperty(
    secret,
    fc.constantFrom(...ESCAPES),
    ...sizes,
    async (text, escape, gap, size) => {
      const filler = Buffer.alloc(gap, "\xff\n", "latin1");
      const log = Buffer.concat([0, 1, 2].flatMap(() => [Buffer.from(escape(text)), filler]));
      const redacted = await buffer(new Redactor([text]).stream(inChunks(log, size)));
      expect(redacted.toString("latin1").replaceAll(/(REDACTED)+/g, "*")).toBe(
        `*${filler.toString("latin1")}`.repeat(3),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each(["", "a", "ab"])("a secret is taken out of base64 in which %j comes before it", (lead) => {
  expect(new Redactor(["open sesame"]).text(base64(`${lead}open sesame!`))).toMatch(/^.{0,3}REDACTED.{0,5}$/);
});

test("a short secret counts only as a word, and an unknown one is known by its place in a URL", () => {
  expect(new Redactor(["in", ""]).text("begin in http://a:b@c/ oci://app@sha256:1")).toBe(
    "begin REDACTED http://REDACTED@c/ oci://app@sha256:1",
  );
});

test.each([
  { Env: ["HTTP_PROXY=http://me:hunter%402@proxy.test:3128"] },
  { https_proxy: "me:hunter@2@proxy.test" },
  { env: { DEPLOY_TOKEN: "hunter@2" } },
  { containerdConfigPatches: ['[a.auth]\npassword = "hunter\\u00402"'] },
  { containerdConfigPatches: [`[a.auth]\nauth = "${base64("me:hunter@2")}"`] },
  { containerdConfigPatches: ['[a.headers]\nAuthorization = ["Bearer hunter@2"]'] },
  { containerdConfigPatchesJSON6902: ["[{op: add, path: /a/identitytoken, value: hunter@2}]"] },
  { kubeadmConfigPatches: ["apiServer: {extraArgs: [{name: oidc-client-secret, value: hunter@2}]}"] },
  { plugins: [{ env: [{ name: "ANY", value: "hunter@2" }] }] },
  { plugins: [{ args: ["--api-key=hunter@2"] }] },
])("the secret in %j is found", (source) => {
  expect(secretsIn(source)).toContain("hunter@2");
});

test("what is only named like a secret is not one", () => {
  const patch =
    "{token-auth-file: /etc/tokens, enable-bootstrap-token-auth: 'true', authorization: {mode: Webhook}}";
  expect(secretsIn({ kubeadmConfigPatches: [patch], Env: ["NO_PROXY=a,b", "IMAGE=node@sha256:1"] })).toEqual(
    [],
  );
});

test("the logs of a failed create hold no secret of the config or the environment", async () => {
  const made = await world();
  made.env.HTTPS_PROXY = "http://sam:blue%40sky7@proxy.test";
  const said = "said blue@sky7 and green<sea9";
  const engine = intercepted(made.provider, (name, [, command], proceed) => {
    if (name !== "containers.exec") return proceed();
    if (command.argv[0] === "journalctl") command.stdout?.write(said);
    return command.argv.join(" ").includes("restart containerd")
      ? { exitCode: 1, stdout: "", stderr: "" }
      : proceed();
  });
  const cluster = { containerdConfigPatches: ['[a.auth]\npassword = "green<sea9"'] };
  expect(await failureOf(made.libraryOver(engine).create({ cluster }))).toMatchObject({
    code: "CONTAINERD_FAILED",
  });

  const directory = /logs are in (.*)/.exec(made.said())[1];
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  const all = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join("\n");
  expect(all).toContain("said REDACTED and REDACTED");
  expect(all).not.toMatch(/sky7|sea9/);
});
