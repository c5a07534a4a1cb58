import { expect, test } from "vitest";
import { z } from "zod";
import { cacheServers, registryServer } from "../src/servers.ts";
import { schema } from "../src/settings.ts";

test.each([true, {}])("%j means the defaults", (value) => {
  expect(schema.parse(value)).toEqual({ port: 5001, mirrors: [] });
});

test.each([
  [5001, "must be true, false or a mapping"],
  [{ port: 70000 }, "at port"],
  [{ prot: 5001 }, "prot"],
  [{ auth: { username: "a:b", password: "p" } }, "at auth.username"],
  [{ auth: { username: "a", password: "é".repeat(37) } }, "at most 72 bytes"],
  [{ mirrors: ["docker.io/library"] }, "no path or login"],
  [{ mirrors: ["dockerhub"] }, "must name a registry"],
  [{ mirrors: ["localhost:5000"] }, "on loopback"],
  [{ mirrors: ["docker.io", "https://registry-1.docker.io"] }, "repeats docker.io"],
])("refuses %j", (value, message) => {
  expect(z.prettifyError(schema.safeParse(value).error as z.ZodError)).toContain(message);
});

test("editors are told of the keys", () => {
  const json = schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  expect(json.anyOf).toMatchObject([
    { type: "boolean" },
    { properties: { port: { default: 5001 } }, additionalProperties: false },
  ]);
});

test("Docker Hub is cached from the host of its API", () => {
  expect(
    cacheServers(schema.parse({ mirrors: ["docker.io", "http://reg.test:5000"] }), "kind"),
  ).toMatchObject([
    { host: "docker.io", upstream: "https://registry-1.docker.io" },
    { host: "reg.test:5000", upstream: "http://reg.test:5000" },
  ]);
});

test("containers get distinct host names, however alike or long their sources", () => {
  const settings = schema.parse({ mirrors: ["a-b.io", "a.b.io", `${"long.".repeat(20)}io`] });
  const names = ["kind", "My_Net", "my-net"].flatMap((network) =>
    [registryServer(5001, network), ...cacheServers(settings, network)].map(({ name }) => name),
  );
  expect(new Set(names).size).toBe(12);
  for (const name of names) expect(name).toMatch(/^[a-z0-9-]{1,63}$/);
});
