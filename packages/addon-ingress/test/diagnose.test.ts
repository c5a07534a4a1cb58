import { expect, test } from "vitest";
import { diagnose } from "../src/doctor/diagnose.ts";

const web = { metadata: { namespace: "shop", name: "web" }, spec: { ports: [{ name: "http", port: 80 }] } };
const router = (error?) => ({
  error,
  observability: { metadata: { ingress: { namespace: "shop", ingressName: "app" } } },
});

function ingress({ name = "app", nginx = {}, port = { number: 80 }, ingressClassName = undefined } = {}) {
  const annotations = Object.fromEntries(
    Object.entries(nginx).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  );
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name: "web", port } } }];
  return {
    metadata: { namespace: "shop", name, annotations },
    spec: { ingressClassName, rules: [{ http: { paths } }] },
  };
}

const messages = (facts) =>
  diagnose({
    ingresses: [ingress()],
    classes: ["theirs"],
    services: [web],
    missingSecrets: [],
    routers: [router()],
    log: [],
    ...facts,
  }).map(({ message }) => message);
const complaint = (error, namespace = "shop") => ({ namespace, ingress: "app", message: "Skipping", error });
const mutualGrpc = { "backend-protocol": "GRPC", "auth-tls-secret": "shop/ca" };

test.each([
  ["one that is served", {}],
  ["an old complaint in the log", { log: [complaint("old")] }],
  ["a port by its name", { ingresses: [ingress({ port: { name: "http" } })] }],
  ["an ExternalName with no ports", { services: [{ ...web, spec: { type: "ExternalName" } }] }],
  ["another controller's", { ingresses: [ingress({ ingressClassName: "theirs" })], routers: [] }],
  ["a canary", { ingresses: [ingress(), ingress({ name: "next", nginx: { canary: "true" } })] }],
  [
    "TLS that passes through",
    { ingresses: [ingress({ nginx: { "ssl-passthrough": "true" } })], routers: [] },
  ],
  [
    "unbuffered gRPC",
    { ingresses: [ingress({ nginx: { ...mutualGrpc, "proxy-request-buffering": "off" } })] },
  ],
])("finds no fault with %s", (_, facts) => {
  expect(messages(facts)).toEqual([]);
});

test.each([
  [
    "was dropped by Traefik: Skipping: new",
    { routers: [], log: [complaint("old"), complaint("new"), complaint("x", "other")] },
  ],
  ["was dropped by Traefik: it gives no reason", { routers: [] }],
  ["has a route that Traefik refuses: bad rule", { routers: [router(), router(["bad rule"])] }],
  ['is not served: there is no IngressClass "x"', { ingresses: [ingress({ ingressClassName: "x" })] }],
  [
    'leads to the Service "web", which does not',
    { services: [{ ...web, metadata: { namespace: "other", name: "web" } }] },
  ],
  ['leads to port https of the Service "web"', { ingresses: [ingress({ port: { name: "https" } })] }],
  ["is a canary, but no other", { ingresses: [ingress({ nginx: { canary: "true" } })] }],
  ["buffers requests", { ingresses: [ingress({ nginx: mutualGrpc })] }],
  [
    "cannot ask for a password: the Secret shop/users",
    {
      ingresses: [ingress({ nginx: { "auth-type": "basic", "auth-secret": "users" } })],
      missingSecrets: ["shop/users"],
    },
  ],
])("says that it %s", (start, facts) => {
  expect(messages(facts)).toEqual([expect.stringContaining(`Ingress shop/app ${start}`)]);
});
