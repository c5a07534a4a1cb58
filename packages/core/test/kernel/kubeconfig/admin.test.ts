import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseAdminKubeconfig, renameKubeconfig } from "../../../src/kernel/kubeconfig/admin.ts";
import { ADMIN_CONF } from "./fixtures.ts";

test("decodes the server and the credentials", () => {
  expect(parseAdminKubeconfig(ADMIN_CONF)).toEqual({
    server: "https://dev-control-plane:6443",
    ca: Buffer.from("the ca"),
    certificate: Buffer.from("the certificate"),
    key: Buffer.from("the key"),
  });
});

test("names every entry and the current context after the cluster", () => {
  const name = "kind-dev";
  expect(parse(renameKubeconfig(ADMIN_CONF, { cluster: "dev" }))).toMatchObject({
    clusters: [{ name, cluster: { server: "https://dev-control-plane:6443" } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    users: [{ name }],
    "current-context": name,
  });
});

test("changes the server and keeps the credentials", () => {
  const server = "https://[::1]:4000";
  const renamed = renameKubeconfig(ADMIN_CONF, { cluster: "dev", server });
  expect(parseAdminKubeconfig(renamed)).toEqual({ ...parseAdminKubeconfig(ADMIN_CONF), server });
});

test.each(["", "users: [hunter2", `${ADMIN_CONF}- name: hunter2\n`])(
  "refuses other text unquoted",
  (text) => {
    expect(() => parseAdminKubeconfig(text)).toThrow(/^The cluster's admin.conf does not hold[a-z, ]+$/);
  },
);
