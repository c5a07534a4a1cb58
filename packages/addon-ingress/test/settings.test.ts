import { expect, test } from "vitest";
import { z } from "zod";
import { ingressFlag } from "../src/command-line.ts";
import { hostPorts, urlOf } from "../src/ports.ts";
import { schema } from "../src/settings.ts";

test.each([true, {}])("%j means the defaults", (value) => {
  expect(schema.parse(value)).toEqual({ gatewayApi: true, image: "docker.io/library/traefik:v3.7.1" });
});

test.each([
  [8080, "must be true, false or a mapping"],
  [{ httpPort: 0 }, "at httpPort"],
  [{ httpsPort: 70000 }, "at httpsPort"],
  [{ port: 80 }, "port"],
  [{ gatewayApiCrds: "" }, "must not be empty"],
])("refuses %j", (value, message) => {
  expect(z.prettifyError(schema.safeParse(value).error as z.ZodError)).toContain(message);
});

test("the flag sets only the ports that it is given", () => {
  expect(ingressFlag.settings(undefined)).toEqual({});
  expect(ingressFlag.settings("9080:9443")).toEqual({ httpPort: 9080, httpsPort: 9443 });
});

test.each(["", "8080", "8080:", "0:443", "80:65536", "http:https", "127.0.0.1:80:443"])(
  "the flag refuses %j",
  (text) => {
    expect(() => ingressFlag.settings(text)).toThrow("as in --ingress=8080:8443");
  },
);

test.each([
  [{}, false, { http: 80, https: 443 }],
  [{}, true, { http: 8080, https: 8443 }],
  [{ httpPort: 80 }, true, { http: 80, https: 8443 }],
])("the ports for %j, rootless %s", (settings, rootless, ports) => {
  expect(hostPorts(schema.parse(settings), { rootless })).toEqual(ports);
});

test("one port cannot serve both, also where one is the default", () => {
  expect(() => hostPorts(schema.parse({ httpPort: 443 }), { rootless: false })).toThrow(
    "both HTTP and HTTPS on port 443",
  );
});

test("a URL names its port only where it must", () => {
  const ports = { http: 80, https: 8443 };
  expect([urlOf("http", ports), urlOf("https", ports)]).toEqual([
    "http://localhost",
    "https://localhost:8443",
  ]);
});
