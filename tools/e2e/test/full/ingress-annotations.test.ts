// ingress-nginx's annotations in combination, on free ports and with the user's own CA.
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { once } from "node:events";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually, program, scratchDirectory, useCluster } from "../../src/index.ts";
import {
  authorityOf,
  httpRoute,
  ingress,
  ingressChecks,
  send,
  sendUntil,
  serveEcho,
} from "../../src/ingress.ts";
import { privateCa } from "../../src/private-ca.ts";
import { expectModelledRouting } from "../suites/ingress-model.ts";

const filesOf =
  ({ directory }) =>
  (name) =>
    readFileSync(join(directory, name), "utf8");
const own = await privateCa(["unused"]);
// It signs the backend's certificate, which also serves as a client's.
const other = filesOf(await privateCa(["passed.localhost"]));
const ca = own.pem;
const cluster = useCluster({
  name: "annotations",
  env: { XDG_DATA_HOME: scratchDirectory() },
  extensions: {
    ingress: {
      ...{ httpPort: 0, httpsPort: 0, domains: [".test"] },
      ca: { certificate: own.pemPath, key: join(own.directory, "ca.key") },
    },
  },
});

let ports;
const learnPorts = async () => {
  const { stdout } = await cluster.kindred(["status", "--output", "json"]);
  ports = [...stdout.matchAll(/"https?:\/\/localhost:(\d+)"/g)].map(([, port]) => Number(port));
};
const http = (name, path = "/") => `http://${name}.localhost:${ports[0]}${path}`;
const https = (name, path = "/") => `https://${name}.localhost:${ports[1]}${path}`;
const echoed = async (url, request?) => JSON.parse((await sendUntil(200, url, request)).body);
const locationOf = async (status, url, request?) => (await sendUntil(status, url, request)).headers.location;
const echo = (name, nginx = {}, options = {}) =>
  ingress(name, { service: "echo", port: 3001, nginx, ...options });
const secret = (name, stringData) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData });
const password = { "auth-type": "basic", "auth-secret": "users" };
const login = { authorization: `Basic ${btoa("dev:right")}` };

beforeAll(async () => {
  await learnPorts();
  await serveEcho(cluster, other("server.key") + other("server.crt"));
  const hash = (await program("openssl")(["passwd", "-apr1", "-stdin"], { input: "right" })).stdout;
  await cluster.apply(secret("users", { auth: `# Staff\r\ndev:${hash}\r\n` }));
});

test("seeded sets of Ingresses are routed as a model of the Ingress API routes them", async () => {
  await expectModelledRouting(cluster, 15, ports[0]);
});

test("the user's CA signs for localhost and for further domains", async () => {
  expect(await authorityOf(cluster)).toBe(ca.trim());
  await cluster.apply(
    echo("signed"),
    echo("domain", {}, { host: "*.shop.test" }),
    echo("outside", {}, { host: "example.com" }),
  );
  await echoed(https("signed"), { ca });
  await echoed(`https://eu.shop.test:${ports[1]}`, { ca });
  await expect(send(`https://example.com:${ports[1]}`, { ca })).rejects.toThrow("altnames");
});

test("an HTTPRoute's host comes before an Ingress's wildcard, and before a rule with no host", async () => {
  await cluster.apply(
    httpRoute("one.mixed", { backendRefs: [{ name: "echo", port: 3002 }] }),
    echo("mixed", {}, { host: "*.mixed.localhost" }),
    echo("hostless", {}, { host: "", paths: { "/long/path": "Prefix" } }),
  );
  await echoed(http("nobody", "/long/path"));
  expect((await echoed(http("two.mixed"))).port).toBe(3001);
  await eventually(async () =>
    expect((await echoed(https("one.mixed", "/long/path"), { ca })).port).toBe(3002),
  );
  await cluster.kubectl(["delete", "ingress", "hostless"]);
});

describe("targets", () => {
  test.for([
    ["plain", "/shop", "/notice", "/shop/cart?a=1", "/notice?a=1"],
    ["case", "/api/(.*)", "/v2/$1", "/API/a%20b", "/v2/a%20b"],
    ["digit", "/(a)(b)?", "/$1st$2", "/a", "/ast"],
    ["query", "/item/(.+)", "/show?id=$1", "/item/a&b?x=1", "/show?id=a%26b&x=1"],
    ["no-query", "/item", "/show?", "/item?x=1", "/show"],
    ["same", "/", "/", "/kept/path", "/kept/path"],
  ])("rewrite-target: %s", async ([name, path, target, asked, seen]) => {
    await cluster.apply(echo(`to-${name}`, { "rewrite-target": target }, { paths: { [path]: "Prefix" } }));
    expect((await echoed(http(`to-${name}`, asked))).url).toBe(seen);
  });

  test("a rewrite leaves the host's other Ingresses their exact paths and whole segments", async () => {
    const host = "shared.localhost";
    await cluster.apply(
      echo("shared-rest", {}, { host, port: 3002, paths: { "/": "Prefix" } }),
      echo("shared-exact", {}, { host, port: 3003, paths: { "/login": "Exact", "/a": "Prefix" } }),
      echo(
        "shared",
        { "rewrite-target": "/$2", "x-forwarded-prefix": "/api" },
        { paths: { "/api(/|$)(.*)": "Prefix" } },
      ),
    );
    await eventually(async () =>
      expect(await echoed(http("shared", "/api/x"))).toMatchObject({
        url: "/x",
        headers: { "x-forwarded-prefix": "/api" },
      }),
    );
    for (const [path, port] of Object.entries({
      "/login": 3003,
      "/login/x": 3002,
      "/a/b": 3003,
      "/ab": 3002,
    }))
      expect((await echoed(http("shared", path))).port, path).toBe(port);
  });

  test("redirects fill in captures and variables, and need no password", async () => {
    const paths = { "/posts/(.+)": "ImplementationSpecific" };
    await cluster.apply(
      echo(
        "moved",
        { ...password, "use-regex": "true", "permanent-redirect": "https://example.com/$1$is_args$args" },
        { paths },
      ),
      echo("away", { "rewrite-target": "https://example.com/$1" }, { paths }),
      echo(
        "bare",
        { "temporal-redirect": "https://example.com$request_uri" },
        { spec: { rules: [{ host: "bare.localhost" }] } },
      ),
      echo("rooted", { "app-root": "/app" }, { paths: { "/app": "Prefix" } }),
      echo("site", { "from-to-www-redirect": "true", "server-alias": "alias.localhost" }),
    );
    expect(await locationOf(301, http("moved", "/posts/a%20b?c"))).toBe("https://example.com/a%20b?c");
    expect(await locationOf(302, http("away", "/posts/a"))).toBe("https://example.com/a");
    expect(await locationOf(302, http("bare", "/a?b"))).toBe("https://example.com/a?b");
    expect(await locationOf(302, http("rooted"))).toBe(http("rooted", "/app"));
    expect(await locationOf(308, http("www.site", "/a"))).toBe(http("site", "/a"));
    await echoed(https("alias"), { ca });
  });

  test("a backend's redirects and cookies are rewritten", async () => {
    await cluster.apply(
      echo("reply", {
        ...{
          "proxy-redirect-from": "http://inner/",
          "proxy-redirect-to": "/outer/",
          "upstream-vhost": "inner",
        },
        ...{ "proxy-cookie-path": "/inner /outer", "proxy-cookie-domain": "inner reply.localhost" },
      }),
    );
    const { headers, body } = await sendUntil(200, http("reply", "/session"));
    expect(headers).toMatchObject({
      location: "/outer/next",
      "set-cookie": ["id=1; Path=/outer/a; Domain=reply.localhost"],
    });
    expect(JSON.parse(body).headers.host).toBe("inner");
  });
});

describe("bodies", () => {
  const MOST = 3 * 2 ** 20;
  test.for([
    ["retried", { "proxy-next-upstream": "error timeout http_502 non_idempotent" }],
    ["unbuffered", { "proxy-request-buffering": "off" }],
    ["combined", { "rewrite-target": "/in", "enable-cors": "true", "proxy-buffering": "on" }],
  ])("proxy-body-size alone limits those that are %s", async ([name, nginx]) => {
    await cluster.apply(echo(name, { ...nginx, "proxy-body-size": "3M" }));
    await echoed(http(name));
    for (const header of ["X-Sized: yes", "Transfer-Encoding: chunked"]) {
      const args = [
        "--silent",
        "--write-out",
        " %{http_code}",
        "--header",
        header,
        "--data-binary",
        "@-",
        http(name),
      ];
      const post = async (size) => (await program("curl")(args, { input: "x".repeat(size) })).stdout;
      expect(await post(MOST), header).toContain(`"size":${MOST}} 200`);
      expect(await post(MOST + 1), header).toMatch(/ 413$/);
    }
  });

  test("without buffering, the backend gets one before it is whole", async () => {
    await cluster.apply(echo("stream", { "proxy-request-buffering": "off" }));
    await echoed(http("stream"));
    const upload = request(`http://127.0.0.1:${ports[0]}/upload`, {
      method: "POST",
      headers: { host: "stream.localhost" },
    });
    upload.on("error", () => {}).write("first");
    await sendUntil(200, http("stream", "/is-uploading"));
    const [reply] = await once(upload.end(), "response");
    expect(reply.resume().statusCode).toBe(200);
  });

  test("one is sent again after a status that proxy-next-upstream names", async () => {
    await cluster.apply(echo("again", { "proxy-next-upstream": "http_502" }));
    await echoed(http("again"));
    const { body } = await send(http("again", "/fails-every-other"), { method: "PUT", body: "four" });
    expect(JSON.parse(body).size).toBe(4);
    expect((await send(http("again", "/fails-every-other"))).status).toBe(200);
  });
});

describe("access", () => {
  test("a preflight needs no password, and a refusal has the CORS headers", async () => {
    await cluster.apply(
      echo("guarded", {
        ...password,
        "enable-cors": "true",
        "cors-allow-origin": "http://*.front.test, http://b",
      }),
    );
    const headers = { origin: "http://a.front.test" };
    const allowed = { "access-control-allow-origin": headers.origin };
    expect((await sendUntil(401, http("guarded"), { headers })).headers).toMatchObject(allowed);
    expect(await send(http("guarded"), { method: "OPTIONS", headers })).toMatchObject({
      status: 204,
      headers: allowed,
    });
    expect(await send(http("guarded"), { headers: { ...headers, ...login } })).toMatchObject({
      status: 200,
      headers: allowed,
    });
  });

  test("auth-url asks another service", async () => {
    const { spec } = await cluster.get("service", "echo");
    await cluster.apply(
      echo("asking", {
        "auth-url": `http://${spec.clusterIP}:3002/check`,
        "auth-response-headers": "X-User",
      }),
    );
    await sendUntil(401, http("asking"));
    expect((await echoed(http("asking"), { headers: { cookie: "user=ann" } })).headers["x-user"]).toBe("ann");
  });

  test("source ranges let in and keep out", async () => {
    await cluster.apply(
      echo("listed", { "whitelist-source-range": "192.0.2.1, 0.0.0.0/0" }),
      echo("unlisted", { "allowlist-source-range": "192.0.2.0/24" }),
      echo("denied", { "denylist-source-range": "0.0.0.0/0" }),
    );
    for (const [name, status] of Object.entries({ listed: 200, unlisted: 403, denied: 403 }))
      expect((await sendUntil(status, http(name))).status).toBe(status);
  });

  test.for(["mutual", "*.mutual"])(
    "auth-tls-secret asks the clients of %s for a certificate",
    async (host) => {
      const nginx = { "auth-tls-secret": "default/clients", "auth-tls-pass-certificate-to-upstream": "true" };
      await cluster.apply(
        secret("clients", { "ca.crt": other("ca.pem") }),
        echo("mutual", nginx, { host: `${host}.localhost` }),
      );
      const url = https(host.replace("*", "any"));
      await sendUntil(400, url, { ca });
      const { headers } = await echoed(url, { ca, cert: other("server.crt"), key: other("server.key") });
      expect(headers["ssl-client-verify"]).toBe("SUCCESS");
    },
  );
});

test("ssl-passthrough leaves TLS to the backend, redirects HTTP, and gets an address", async () => {
  const nginx = { "ssl-passthrough": "true", "force-ssl-redirect": "true", "backend-protocol": "HTTPS" };
  await cluster.apply(
    echo("passed", nginx, { port: 3443 }),
    echo("secure", { "backend-protocol": "HTTPS" }, { port: 3443 }),
  );
  expect((await echoed(https("passed"), { ca: other("ca.pem") })).port).toBe(3443);
  expect(await locationOf(308, http("passed", "/a"))).toBe(https("passed", "/a"));
  expect((await echoed(http("secure"))).port).toBe(3443);
  await eventually(async () =>
    expect((await cluster.get("ingress", "passed")).status.loadBalancer.ingress).toEqual([
      { hostname: "localhost" },
    ]),
  );
});

test("a canary's header comes before its cookie, and the main Ingress's rewrite holds for both", async () => {
  const canary = {
    canary: "true",
    "canary-by-header": "x-try",
    "canary-by-cookie": "try",
    "canary-weight": "50",
  };
  await cluster.apply(
    echo("stable", { "rewrite-target": "/in", affinity: "cookie" }),
    echo("next", canary, { host: "stable.localhost", port: 3002 }),
  );
  const seenWith = (headers) => echoed(http("stable", "/x"), { headers });
  await eventually(async () =>
    expect(await seenWith({ "x-try": "always", cookie: "try=never" })).toMatchObject({
      port: 3002,
      url: "/in",
    }),
  );
  const first = await send(http("stable"));
  const cookie = first.headers["set-cookie"].map((text) => text.split(";")[0]).join("; ");
  for (let count = 0; count < 4; count++) {
    expect((await seenWith({ cookie: "a=b; try=always" })).port).toBe(3002);
    expect((await seenWith({ "x-try": "never", cookie: "try=always" })).port).toBe(3001);
    expect((await seenWith({ cookie })).port).toBe(JSON.parse(first.body).port);
  }
});

test("Traefik's own middlewares serve error pages, hashing and rate limits", async () => {
  await cluster.apply(
    echo(
      "errors",
      { "custom-http-errors": "418", "default-backend": "echo", "upstream-hash-by": "$request_uri" },
      { port: 3002 },
    ),
    echo("limited", { "limit-rpm": "1", "limit-burst-multiplier": "1", "limit-connections": "5" }),
  );
  expect(await echoed(http("errors", "/teapot"))).toMatchObject({ port: 3001, headers: { "x-code": "418" } });
  await sendUntil(429, http("limited"));
});

test.for([
  ["missing-password", { ...password, "auth-secret": "misspelt" }, "Secret default/misspelt"],
  ["missing-key", { ...password, "auth-secret": "wrong" }, "has no key auth"],
  [
    "other-hash",
    { ...password, "auth-secret": "wrong", "auth-secret-type": "auth-map" },
    "no password that Traefik can check",
  ],
  ["snippet", { "configuration-snippet": "content_by_lua_file /app.lua;" }, "content_by_lua_file"],
  ["variable", { "rewrite-target": "/$geoip_city" }, "$geoip_city"],
  ["range", { "whitelist-source-range": "10.0.0.0/33" }, "10.0.0.0/33"],
  ["mirror", { "mirror-target": "http://copy" }, "mirror-target"],
  ["lookahead", { "use-regex": "true" }, "(?!", "/in/(?!public)"],
])(
  "what cannot be served answers 503, reaches no other backend, and is named: %s",
  async ([name, nginx, cause, path = "/in"]) => {
    const host = `${name}.localhost`;
    await cluster.apply(
      secret("wrong", { dev: "$6$salt$hash" }),
      echo(name, nginx, { paths: { [path]: "Prefix" } }),
      echo(`${name}-open`, {}, { host }),
    );
    await echoed(http(name));
    expect((await send(http(name, "/in/x"))).status).toBe(503);
    const [, ...problems] = await ingressChecks(cluster);
    expect(problems).toMatchObject([{ status: "warning", message: expect.stringContaining(cause) }]);
    await eventually(async () => {
      const { items } = await cluster.get("events", `--field-selector=involvedObject.name=${name}`);
      expect(items).toContainEqual(
        expect.objectContaining({ type: "Warning", message: expect.stringContaining(cause) }),
      );
    });
    await cluster.kubectl(["delete", "ingress", name]);
    await echoed(http(name, "/in/x"));
  },
);

test("a restored snapshot redirects to the ports that it was given", async () => {
  await cluster.apply(echo("restored", { "force-ssl-redirect": "true" }));
  await sendUntil(308, http("restored"));
  await cluster.kindred(["create", "snapshot", "ports"]);
  await cluster.delete();
  await cluster.kindred(["create", "cluster", "--from-snapshot", "ports", "--ready"]);
  await learnPorts();
  expect(await locationOf(308, http("restored"))).toBe(https("restored"));
  await echoed(https("restored"), { ca });
});
