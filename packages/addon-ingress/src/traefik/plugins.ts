import { stringify } from "yaml";
import certificate from "./controller/certificate.go";
import hosts from "./controller/hosts.go";
import ingress from "./controller/ingress.go";
import kubernetes from "./controller/kubernetes.go";
import middlewares from "./controller/middlewares.go";
import objects from "./controller/objects.go";
import provider from "./controller/provider.go";
import report from "./controller/report.go";
import routers from "./controller/routers.go";
import services from "./controller/services.go";
import access from "./requests/access.go";
import body from "./requests/body.go";
import cors from "./requests/cors.go";
import ports from "./requests/ports.go";
import requests from "./requests/requests.go";
import targets from "./requests/targets.go";

/** Go source that Traefik interprets. It is a local plugin, so nothing is compiled or downloaded. */
interface Plugin {
  /** Its Go package's. */
  readonly name: string;
  readonly type: "provider" | "middleware";
  readonly summary: string;
  /** By the names of their files, without `.go`. */
  readonly sources: Readonly<Record<string, string>>;
}

const PLUGINS: readonly Plugin[] = [
  {
    name: "controller",
    type: "provider",
    summary: "Translates Ingresses into routers",
    sources: {
      certificate,
      hosts,
      ingress,
      kubernetes,
      middlewares,
      objects,
      provider,
      report,
      routers,
      services,
    },
  },
  {
    name: "requests",
    type: "middleware",
    summary: "Treats requests as ingress-nginx does",
    sources: { access, body, cors, ports, requests, targets },
  },
];

export const PLUGIN_SETTINGS = Object.fromEntries(
  PLUGINS.map(({ name }) => [`experimental.localplugins.${name}.modulename`, name]),
);

export const PLUGIN_FILES = Object.fromEntries(
  PLUGINS.flatMap(({ name, type, summary, sources }): [string, string][] => [
    [
      `plugins-local/src/${name}/.traefik.yml`,
      stringify({ displayName: name, import: name, type, summary, testData: {} }),
    ],
    ...Object.entries(sources).map(([file, source]): [string, string] => [
      `plugins-local/src/${name}/${file}.go`,
      source,
    ]),
  ]),
);
