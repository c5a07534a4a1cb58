// What Ingresses can say, on ports other than the default ones. Needs LAB_EXTRAS=1.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:http2";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { BUSYBOX_IMAGE, eventually, program, scratchDirectory, useCluster } from "../../src/index.ts";
import {
  authorityOf,
  httpRoute,
  ingress,
  ingressChecks,
  labExtra,
  send,
  sendUntil,
} from "../../src/ingress.ts";

const archive = labExtra("/usr/local/share/lab/images/echo.tar");
const cluster = useCluster({ name: "routes", args: ["--ingress=8080:8443"] });
const http = (name, path = "/") => `http://${name}.localhost:8080${path}`;
const https = (name, path = "/") => `https://${name}.localhost:8443${path}`;
/** What the echo server says of the request. */
const echoed = async (url, request?) => JSON.parse((await sendUntil(200, url, request)).body);
const repeat = async (count, ask) => {
  const results = [];
  while (results.length < count) results.push(await ask());
  return results;
};
let ca;

const pod = (name, app, container) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app } },
  spec: { containers: [{ name: "main", ...container }] },
});
const service = (name, port = {}) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 3000, ...port }] },
});
const secret = (name, stringData, type?) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name },
  stringData,
  type,
});

// One event, and then a response that stays open.
const EVENTS = String.raw`printf 'HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\ndata: first\n\n' >/tmp/head
exec socat TCP-LISTEN:3000,fork,reuseaddr SYSTEM:'read line; cat /tmp/head; sleep 600'`;

beforeAll(async () => {
  const [image] = JSON.parse((await program("tar")(["-xOf", archive, "manifest.json"])).stdout)[0].RepoTags;
  await cluster.kindred(["load", "image-archive", archive]);
  const echo = (name, app, env = {}) =>
    pod(name, app, {
      image,
      env: Object.entries({ POD_NAME: name, ...env }).map(([name, value]) => ({ name, value })),
    });
  await cluster.apply(
    ...[echo("web-1", "web"), echo("web-2", "web"), service("web"), echo("other", "other"), service("other")],
    ...[
      echo("grpc", "grpc", { GRPC_ECHO_SERVER: "1" }),
      service("grpc", { appProtocol: "kubernetes.io/h2c" }),
    ],
    ...[pod("events", "events", { image: BUSYBOX_IMAGE, command: ["sh", "-c", EVENTS] }), service("events")],
  );
  await cluster.kubectl(["wait", "--for=condition=Ready", "--timeout=120s", "pods", "--all"]);
  ca = await authorityOf(cluster);
});

describe.for(["nginx", "traefik"])("class %s", (ingressClassName) => {
  const spec = { ingressClassName };

  test("matches exact paths and whole segments of prefixes, the longest first", async () => {
    const name = `paths-${ingressClassName}`;
    const host = `${name}.localhost`;
    await cluster.apply(
      ingress(name, {
        spec,
        paths: { "/exact": "Exact", "/prefix": "Prefix", "/own": "ImplementationSpecific" },
      }),
      ingress(`${name}-longer`, { spec, host, service: "other", paths: { "/prefix/longer": "Prefix" } }),
    );
    await eventually(
      async () => expect((await echoed(http(name, "/prefix/longer/x"))).pod).toBe("other"),
      20_000,
    );
    const expected = {
      ...{ "/exact": 200, "/exact/": 404, "/exact/x": 404, "/Exact": 404, "/own/x": 200, "/": 404 },
      ...{ "/prefix": 200, "/prefix/": 200, "/prefix/x": 200, "/prefixes": 404 },
    };
    for (const [path, status] of Object.entries(expected))
      expect.soft((await send(http(name, path))).status, path).toBe(status);
  });

  test("matches a wildcard host to one label, also over HTTPS", async () => {
    const name = `wild-${ingressClassName}`;
    await cluster.apply(ingress(name, { spec, host: `*.${name}.localhost` }));
    expect((await echoed(https(`a.${name}`), { ca })).host).toBe(`a.${name}.localhost:8443`);
    expect((await send(http(name))).status).toBe(404);
    expect((await send(http(`a.b.${name}`))).status).toBe(404);
  });

  test("gives what no rule matches to the default backend", async () => {
    const defaultBackend = { service: { name: "other", port: { number: 80 } } };
    await cluster.apply(ingress("fallback", { spec: { ...spec, defaultBackend, rules: undefined } }));
    expect((await echoed(http("nobody", "/x"))).pod).toBe("other");
    expect(await ingressChecks(cluster)).toMatchObject([{ status: "ok" }]);
    await cluster.kubectl(["delete", "ingress", "fallback"]);
    await sendUntil(404, http("nobody"));
  });

  test("spreads requests over the pods, and gives the Ingress an address", async () => {
    const name = `spread-${ingressClassName}`;
    await cluster.apply(ingress(name, { spec }));
    expect(new Set(await repeat(8, async () => (await echoed(http(name))).pod))).toEqual(
      new Set(["web-1", "web-2"]),
    );
    await eventually(async () => {
      expect((await cluster.get("ingress", name)).status.loadBalancer.ingress).toEqual([
        { hostname: "localhost" },
      ]);
    }, 20_000);
  });
});

test("nginx's annotations apply to the old class annotation, and to an Ingress that has lost its class", async () => {
  const [old, lost] = ["annotated", "lost"].map((name) => ingress(name, { nginx: { "app-root": "/home" } }));
  old.metadata.annotations["kubernetes.io/ingress.class"] = "nginx";
  await cluster.apply(old, ingress("lost"));
  await cluster.kubectl(["replace", "--filename", "-"], { input: JSON.stringify(lost) });
  expect((await cluster.get("ingress", "lost")).spec.ingressClassName).toBeUndefined();
  for (const name of ["annotated", "lost"])
    expect((await sendUntil(302, http(name))).headers.location).toBe(http(name, "/home"));
});

test("another controller's Ingress is left alone", async () => {
  const theirs = {
    apiVersion: "networking.k8s.io/v1",
    kind: "IngressClass",
    metadata: { name: "theirs" },
    spec: { controller: "example.com/theirs" },
  };
  await cluster.apply(
    theirs,
    ingress("theirs", { spec: { ingressClassName: "theirs" } }),
    ingress("after-theirs"),
  );
  await sendUntil(200, http("after-theirs"));
  expect((await send(http("theirs"))).status).toBe(404);
  expect(await ingressChecks(cluster)).toMatchObject([{ status: "ok" }]);
});

test("an Ingress's own certificate comes before the default one, and its redirect keeps the published port", async () => {
  const [certificate, key] = ["crt", "key"].map((name) => join(scratchDirectory(), name));
  await program("openssl")([
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=own"],
    ...["-addext", "subjectAltName=DNS:own.localhost", "-out", certificate, "-keyout", key],
  ]);
  const own = readFileSync(certificate, "utf8");
  await cluster.apply(
    secret("own", { "tls.crt": own, "tls.key": readFileSync(key, "utf8") }, "kubernetes.io/tls"),
    ingress("own", { spec: { tls: [{ hosts: ["own.localhost"], secretName: "own" }] } }),
  );
  expect((await echoed(https("own"), { ca: own })).headers["X-Forwarded-Proto"]).toEqual(["https"]);
  expect((await sendUntil(308, http("own", "/a?b=%2F"))).headers.location).toBe(https("own", "/a?b=%2F"));
});

describe("nginx's annotations", () => {
  test("rewrite-target, with a regex", async () => {
    const nginx = { "use-regex": "true", "rewrite-target": "/$2" };
    await cluster.apply(ingress("rewrite", { nginx, paths: { "/api(/|$)(.*)": "ImplementationSpecific" } }));
    expect((await echoed(http("rewrite", "/api/users?page=2"))).path).toBe("/users?page=2");
    expect((await send(http("rewrite", "/apis"))).status).toBe(404);
  });

  test("use-regex, in a Prefix path", async () => {
    await cluster.apply(
      ingress("regex", { nginx: { "use-regex": "true" }, paths: { "/v[0-9]+/items": "Prefix" } }),
    );
    expect((await echoed(http("regex", "/v12/items"))).path).toBe("/v12/items");
    expect((await send(http("regex", "/vx/items"))).status).toBe(404);
  });

  test.for([
    ["permanent-redirect", "https://example.com/new", 301, "https://example.com/new"],
    ["temporal-redirect", "https://example.com/now", 302, "https://example.com/now"],
    ["force-ssl-redirect", "true", 308, https("force-ssl-redirect")],
  ])("%s", async ([name, value, status, location]) => {
    await cluster.apply(ingress(name, { nginx: { [name]: value } }));
    expect((await sendUntil(status, http(name))).headers.location).toBe(location);
  });

  test("ssl-redirect, turned off", async () => {
    await cluster.apply(
      ingress("plain", {
        nginx: { "ssl-redirect": "false" },
        spec: { tls: [{ hosts: ["plain.localhost"] }] },
      }),
    );
    expect((await echoed(http("plain"))).headers["X-Forwarded-Proto"]).toEqual(["http"]);
    expect((await echoed(https("plain"), { ca })).headers["X-Forwarded-Proto"]).toEqual(["https"]);
  });

  test.for([
    ["1k", 1024, 1025],
    ["3m", 3 * 2 ** 20, 3 * 2 ** 20 + 1],
    [undefined, 2 ** 20, 2 ** 20 + 1],
  ])("proxy-body-size %s", async ([size, most, tooMany]) => {
    const name = `body-${size}`;
    await cluster.apply(ingress(name, { nginx: size && { "proxy-body-size": size } }));
    await sendUntil(200, http(name));
    // curl, as a browser does, reads a refusal that comes before it has sent all.
    const post = async (bytes) => {
      const args = [
        "--silent",
        "--output",
        "/dev/null",
        "--write-out",
        "%{http_code}",
        "--data-binary",
        "@-",
        http(name),
      ];
      return (await program("curl")(args, { input: "x".repeat(bytes) })).stdout;
    };
    expect([await post(most), await post(tooMany)]).toEqual(["200", "413"]);
  });

  test("enable-cors", async () => {
    await cluster.apply(
      ingress("cors", { nginx: { "enable-cors": "true", "cors-allow-origin": "http://front.localhost" } }),
    );
    await sendUntil(200, http("cors"));
    const allowed = async (origin) => {
      const headers = { origin, "access-control-request-method": "PUT" };
      return (await send(http("cors"), { method: "OPTIONS", headers })).headers[
        "access-control-allow-origin"
      ];
    };
    expect(await allowed("http://front.localhost")).toBe("http://front.localhost");
    expect(await allowed("http://stranger.localhost")).toBeUndefined();
  });

  test("auth-type basic", async () => {
    const hash = (await program("openssl")(["passwd", "-apr1", "-stdin"], { input: "right" })).stdout;
    const nginx = { "auth-type": "basic", "auth-secret": "users", "auth-realm": "Staff" };
    await cluster.apply(secret("users", { auth: `dev:${hash}\n` }), ingress("auth", { nginx }));
    const as = (password) => ({ headers: { authorization: `Basic ${btoa(`dev:${password}`)}` } });
    expect((await sendUntil(401, http("auth"))).headers["www-authenticate"]).toBe('Basic realm="Staff"');
    expect((await send(http("auth"), as("wrong"))).status).toBe(401);
    expect((await send(http("auth"), as("right"))).status).toBe(200);
  });

  test("affinity", async () => {
    await cluster.apply(ingress("sticky", { nginx: { affinity: "cookie", "session-cookie-name": "route" } }));
    const first = await sendUntil(200, http("sticky"));
    const [cookie] = first.headers["set-cookie"][0].split(";");
    expect(cookie).toMatch(/^route=/);
    const pods = await repeat(6, async () => (await echoed(http("sticky"), { headers: { cookie } })).pod);
    expect(new Set(pods)).toEqual(new Set([JSON.parse(first.body).pod]));
  });

  test("canary, by header and by weight", async () => {
    const nginx = { canary: "true", "canary-by-header": "x-canary", "canary-weight": "25" };
    await cluster.apply(
      ingress("main"),
      ingress("canary", { host: "main.localhost", service: "other", nginx }),
    );
    const share = async (headers = {}) => {
      const pods = await repeat(40, async () => (await echoed(http("main"), { headers })).pod);
      return pods.filter((pod) => pod === "other").length / pods.length;
    };
    await eventually(async () => expect(await share({ "x-canary": "always" })).toBe(1), 20_000);
    expect(await share({ "x-canary": "never" })).toBe(0);
    expect(await share()).toBeCloseTo(0.25, 1);
    expect(await ingressChecks(cluster)).toMatchObject([{ status: "ok" }]);
    await cluster.kubectl(["delete", "ingress", "canary"]);
  });

  test("configuration-snippet", async () => {
    await cluster.apply(
      ingress("snippet", { nginx: { "configuration-snippet": 'more_set_headers "X-Snippet: yes";' } }),
    );
    expect((await sendUntil(200, http("snippet"))).headers["x-snippet"]).toBe("yes");
  });
});

test("an HTTPRoute's redirects keep the published ports", async () => {
  const redirect = (requestRedirect) => ({ filters: [{ type: "RequestRedirect", requestRedirect }] });
  await cluster.apply(
    httpRoute("secure", redirect({ scheme: "https" })),
    httpRoute("moved", redirect({ path: { type: "ReplaceFullPath", replaceFullPath: "/new" } })),
  );
  expect((await sendUntil(302, http("secure", "/a"))).headers.location).toBe(https("secure", "/a"));
  const { location } = (await sendUntil(302, http("moved"))).headers;
  expect(new URL(location, http("moved")).href).toBe(http("moved", "/new"));
});

test("a WebSocket echoes a message", async () => {
  await cluster.apply(ingress("socket"));
  await sendUntil(200, http("socket"));
  const key = btoa("sixteen letters.");
  const headers = {
    ...{ host: "socket.localhost:8080", origin: http("socket"), connection: "Upgrade", upgrade: "websocket" },
    ...{ "sec-websocket-version": "13", "sec-websocket-key": key },
  };
  const [reply, socket] = await once(request("http://127.0.0.1:8080/ws", { headers }).end(), "upgrade");
  const accept = createHash("sha1").update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64");
  expect(reply.headers["sec-websocket-accept"]).toBe(accept);
  // A text frame of two bytes, masked with zeros.
  socket.write(Buffer.from([0x81, 0x82, 0, 0, 0, 0, ...Buffer.from("hi")]));
  expect((await once(socket, "data"))[0]).toEqual(Buffer.from([0x81, 2, ...Buffer.from("hi")]));
  socket.destroy();
});

test("a server-sent event arrives while its response is open", async () => {
  await cluster.apply(ingress("events", { service: "events" }));
  await eventually(async () => {
    const { stdout } = await program("curl")(["--silent", "--no-buffer", "--max-time", "1", http("events")], {
      reject: false,
    });
    expect(stdout).toContain("data: first");
  }, 20_000);
});

describe("gRPC", () => {
  const ECHO = "/gateway_api_conformance.echo_basic.grpcecho.GrpcEcho/Echo";
  /** Resolves with the reply's headers. Unless it `ends` its request, it is a client that is still streaming. */
  const call = async (origin, path, { ends = true } = {}) => {
    const { protocol, port, host, hostname } = new URL(origin);
    const session = connect(`${protocol}//127.0.0.1:${port}`, { ca, servername: hostname }).on(
      "error",
      () => {},
    );
    const stream = session.request({
      ":method": "POST",
      ":authority": host,
      ":path": path,
      "content-type": "application/grpc",
      te: "trailers",
    });
    const seen = { body: "" };
    for (const event of ["response", "trailers"]) stream.on(event, (headers) => Object.assign(seen, headers));
    stream.on("data", (bytes) => (seen.body += bytes));
    // An empty message.
    stream[ends ? "end" : "write"](Buffer.alloc(5));
    await once(stream, "end", { signal: AbortSignal.timeout(3000) }).finally(() => session.destroy());
    return seen;
  };
  const expectEcho = (origin) =>
    eventually(
      async () =>
        expect(await call(origin, ECHO)).toMatchObject({
          "grpc-status": "0",
          body: expect.stringContaining(ECHO),
        }),
      20_000,
    );

  test("passes an Ingress, with and without TLS, also while the client still streams", async () => {
    await cluster.apply(ingress("grpc", { service: "grpc", nginx: { "backend-protocol": "GRPC" } }));
    for (const origin of [https("grpc"), http("grpc")]) await expectEcho(origin);
    await eventually(async () => {
      const unimplemented = { "grpc-status": "12" };
      expect(await call(https("grpc"), "/no.Such/Method", { ends: false })).toMatchObject(unimplemented);
    }, 10_000);
  });

  test("passes a GRPCRoute", async () => {
    await cluster.apply({
      ...httpRoute("grpc-route", { backendRefs: [{ name: "grpc", port: 80 }] }),
      kind: "GRPCRoute",
    });
    await expectEcho(https("grpc-route"));
  });
});

test("doctor names each Ingress that does not work as written, and why", async () => {
  const broken = {
    "bad-class": [{ spec: { ingressClassName: "ngnix" } }, 'no IngressClass "ngnix"'],
    "bad-service": [{ service: "absent" }, 'Service "absent"'],
    "bad-auth": [{ nginx: { "auth-type": "basic", "auth-secret": "absent" } }, "Secret default/absent"],
    "bad-regex": [
      { nginx: { "use-regex": "true" }, paths: { "/(?!admin)": "ImplementationSpecific" } },
      "(?!",
    ],
    "bad-snippet": [
      { nginx: { "configuration-snippet": "content_by_lua_file /app.lua;" } },
      "content_by_lua_file",
    ],
    "bad-client-ca": [{ nginx: { "auth-tls-secret": "default/absent" } }, "absent"],
    "bad-canary": [{ nginx: { canary: "true", "canary-weight": "10" } }, "no other Ingress"],
    "bad-port": [{ port: 81 }, "port"],
    "bad-plain-port": [{ port: 81, spec: { ingressClassName: "traefik" } }, "port"],
  };
  await cluster.apply(
    ...Object.entries(broken).map(([name, [options]]) => ingress(name, options)),
    ingress("last"),
  );
  await sendUntil(200, http("last"));
  const [, ...problems] = await ingressChecks(cluster);
  const reasons = Object.fromEntries(
    problems.map(({ message }) => /^Ingress default\/(\S+) (.*)/s.exec(message).slice(1)),
  );
  expect(reasons).toEqual(
    Object.fromEntries(
      Object.entries(broken).map(([name, [, reason]]) => [name, expect.stringContaining(reason)]),
    ),
  );
});
