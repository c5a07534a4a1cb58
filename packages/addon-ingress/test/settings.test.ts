import { expect, test } from "vitest";
import { z } from "zod";
import { ingressFlag } from "../src/command-line.ts";
import { hostPorts, noteOnPorts, readIngressPorts, urlOf } from "../src/ports.ts";
import { schema } from "../src/settings.ts";

const engine = (rootless) => ({ rootless, capabilities: { publishesLocally: true } });

test.each([true, {}])("%j means the defaults", (value) => {
  expect(schema.parse(value)).toEqual({ gatewayApi: true, image: "docker.io/library/traefik:v3.7.1" });
});

test.each([
  [8080, "must be true, false or a mapping"],
  [{ httpPort: -1 }, "at httpPort"],
  [{ listenAddress: "localhost" }, "must be an IP address"],
  [{ domains: ["http://test"] }, "must be a domain"],
  [{ ca: { certificate: "ca.pem" } }, "at ca.key"],
  [{ httpsPort: 70000 }, "at httpsPort"],
  [{ port: 80 }, "port"],
  [{ gatewayApiCrds: "" }, "must not be empty"],
])("refuses %j", (value, message) => {
  expect(z.prettifyError(schema.safeParse(value).error as z.ZodError)).toContain(message);
});

test("the flag sets only the ports that it is given", () => {
  expect(ingressFlag.settings(undefined)).toEqual({});
  expect(ingressFlag.settings("9080:9443")).toEqual({ httpPort: 9080, httpsPort: 9443 });
  expect(ingressFlag.settings("0.0.0.0:0:0")).toEqual({
    listenAddress: "0.0.0.0",
    httpPort: 0,
    httpsPort: 0,
  });
  expect(ingressFlag.settings("[::]:80:443")).toEqual({ listenAddress: "::", httpPort: 80, httpsPort: 443 });
});

test("a domain may be written as people think of it", () => {
  const { domains } = schema.parse({ domains: [".test", "*.Dev.Example.com", "127.0.0.1.nip.io"] });
  expect(domains).toEqual(["test", "dev.example.com", "127.0.0.1.nip.io"]);
});

test.each(["", "8080", "8080:", "-1:443", "80:65536", "http:https", "host:80:443"])(
  "the flag refuses %j",
  (text) => {
    expect(() => ingressFlag.settings(text)).toThrow("as in --ingress=8080:8443");
  },
);

test.each([
  [{}, false, { http: 80, https: 443 }],
  [{}, true, { http: 8080, https: 8443 }],
  [{ httpPort: 80 }, true, { http: 80, https: 8443 }],
  [{ httpPort: 0, httpsPort: 0 }, false, { http: 0, https: 0 }],
])("the ports for %j, rootless %s", (settings, rootless, ports) => {
  expect(hostPorts(schema.parse(settings), engine(rootless))).toEqual(ports);
});

test("one port cannot serve both, also where one is the default", () => {
  expect(() => hostPorts(schema.parse({ httpPort: 443 }), engine(false))).toThrow(
    "both HTTP and HTTPS on port 443",
  );
});

test("a URL names its port only where it must", () => {
  const ports = { host: "localhost", http: 80, https: 8443 };
  expect([urlOf("http", ports), urlOf("https", ports)]).toEqual([
    "http://localhost",
    "https://localhost:8443",
  ]);
});

test("the user is told of ports that were neither asked for nor the usual ones", () => {
  expect(noteOnPorts(schema.parse({}), engine(true))).toContain("takes 8080 and 8443");
  expect(noteOnPorts(schema.parse({}), engine(false))).toBeUndefined();
  expect(noteOnPorts(schema.parse({ httpPort: 8080, httpsPort: 8443 }), engine(true))).toBeUndefined();
});

test.each([
  ["127.0.0.1", "docker", "http://localhost:20080"],
  ["0.0.0.0", undefined, "http://localhost:20080"],
  ["0.0.0.0", "docker", "http://docker:20080"],
  ["fd00::5", "docker", "http://[fd00::5]:20080"],
])("a picked port on %s, with the engine on %s, is at %s", async (listenAddress, host, url) => {
  const mapping = (containerPort, hostPort, protocol) => ({
    containerPort,
    hostPort,
    protocol,
    listenAddress,
  });
  // The first is the user's own.
  const extraPortMappings = [mapping(80, 9000, "TCP"), mapping(80, 0, "TCP"), mapping(443, 8443, "TCP")];
  const ports = [mapping(80, 9000, "tcp"), mapping(80, 20_080, "tcp"), mapping(443, 8443, "tcp")];
  const cluster = {
    config: async () => ({
      cluster: { nodes: [{ role: "control-plane", extraPortMappings }] },
      extensions: { addons: { ingress: {} } },
    }),
    internalNodes: async () => [{ name: "kind-control-plane" }],
    provider: async () => ({
      info: async () => ({ host }),
      containers: { inspect: async () => [{ ports }] },
    }),
  };
  expect(urlOf("http", await readIngressPorts(cluster))).toBe(url);
});
