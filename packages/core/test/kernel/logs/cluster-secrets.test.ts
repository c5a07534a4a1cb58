import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { clusterSecrets } from "../../../src/kernel/logs/cluster-secrets.ts";
import { Redactor } from "../../../src/kernel/logs/redact.ts";
import { packFiles } from "../../../src/kernel/node/files.ts";
import { failureOf, intercepted, NODE, world } from "../../world/world.ts";

const base64 = (value) => Buffer.from(value).toString("base64");
const secret = (values, type = "Opaque") => ({
  type,
  data: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, base64(value)])),
});
const redactorOf = async (...items) =>
  new Redactor(await clusterSecrets({ request: async () => ({ items }) }, {}));

test.each([
  [{ anything: "plum-tree\n" }, "plum-tree"],
  [{ password: "p4w" }, "p4w"],
  [{ url: "postgres://app:plum-tree@db/app" }, "plum-tree"],
  [
    { ".dockerconfigjson": JSON.stringify({ auths: { "r.test": { auth: base64("me:plum-tree") } } }) },
    "plum-tree",
  ],
  [{ ".env": "MODE=fast\r\nDB_PASSWORD='plum-tree'\r\n" }, "plum-tree"],
  [{ "app.yaml": "db:\n  password: plum-tree\n" }, "plum-tree"],
  [{ key: Buffer.from([0xff, 0xfe, 1, 2, 3, 4]) }, "//4BAgME"],
])("of the Secret %j, %s is hidden", async (values, printed) => {
  expect((await redactorOf(secret(values))).text(`got ${printed} here`)).toBe("got REDACTED here");
});

test("words that every log has stay, though Secrets hold them", async () => {
  const redactor = await redactorOf(
    { type: "Opaque" },
    secret({ enabled: "true", replicas: "1", empty: "" }),
    secret({ namespace: "kube-system", token: "abc.def" }, "kubernetes.io/service-account-token"),
    secret(
      { "token-secret": "0123456789abcdef", "auth-extra-groups": "system:nodes" },
      "bootstrap.kubernetes.io/token",
    ),
  );
  expect(redactor.text("true 1 kube-system system:nodes abc.def 0123456789abcdef")).toBe(
    "true 1 kube-system system:nodes REDACTED REDACTED",
  );
});

test("a thousand private keys are all known", async () => {
  const line = (key, index) => createHash("sha384").update(`${key} ${index}`).digest("base64");
  const keys = Array.from({ length: 1000 }, (_, key) =>
    Array.from({ length: 25 }, (_, index) => line(key, index)),
  );
  const redactor = await redactorOf(...keys.map((lines) => secret({ "tls.key": lines.join("\n") })));
  expect(redactor.text(`a ${line(0, 0)} b ${line(999, 24)} c`)).toBe("a REDACTED b REDACTED c");
});

const OWN = ["pods/shop_web_1/web/0.log", "containers/web_shop_web-1.log"];
const SYSTEM = ["pods/kube-system_etcd_2/etcd/0.log", "containers/etcd_kube-system_etcd-2.log"];

async function exportWith(secrets) {
  const made = await world();
  await made.create();
  if (secrets) made.api.objects.set("/api/v1/secrets", { items: secrets });
  else made.api.refuses = (_, path) => path.endsWith("/secrets");
  const files = [...OWN, ...SYSTEM].map((path) => ({ path: `./${path}`, content: "said plum-tree" }));
  const engine = intercepted(made.provider, async (name, [, command], proceed) => {
    if (name === "containers.exec" && command.argv.join(" ").includes("-C /var/log"))
      command.stdout.write(await buffer(packFiles(files)));
    return proceed();
  });
  const directory = join(made.env.HOME, "logs");
  const provider = { ...engine, containers: { ...made.provider.containers, exec: engine.containers.exec } };
  const failure = await failureOf(made.libraryOver(provider).cluster.exportLogs(directory));
  return { failure, pathOf: (path) => join(directory, NODE, path) };
}

test("exported logs hide a Secret that a pod printed", async () => {
  const { failure, pathOf } = await exportWith([secret({ key: "plum-tree" })]);
  expect(failure).toBeUndefined();
  for (const path of [...OWN, ...SYSTEM]) expect(readFileSync(pathOf(path), "utf8")).toBe("said REDACTED");
});

test("if the Secrets cannot be read, the logs of the user's pods are left out, and the export says so", async () => {
  const { failure, pathOf } = await exportWith(undefined);
  expect(failure).toMatchObject({
    code: "LOGS_INCOMPLETE",
    message: expect.stringContaining("your own pods"),
  });
  expect([...OWN, ...SYSTEM].filter((path) => existsSync(pathOf(path)))).toEqual(SYSTEM);
});
