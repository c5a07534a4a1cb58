// What scripts/test-credential-provider runs. It passes its options in CREDENTIAL_SUITE.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { beforeAll } from "vitest";
import { parseAllDocuments } from "yaml";
import { useCluster } from "../../src/index.ts";
import { pullsOn } from "../../src/pulls.ts";
import { describePrivateImage } from "./private-image.ts";

const options = JSON.parse(process.env.CREDENTIAL_SUITE ?? "{}");
// Relative paths in the config start where the command was run.
process.chdir(options.cwd);

const documents = options.config
  ? parseAllDocuments(readFileSync(options.config, "utf8"), { version: "1.1" }).map((document) => {
      if (document.errors[0])
        throw new Error(`${options.config} is not valid YAML: ${document.errors[0].code}`);
      return document.toJS();
    })
  : [];
const config = documents.find((document) => document?.kind === "Cluster") ?? {};
const extensions = documents.find((document) => document?.kind === "Extensions") ?? {};

const nodes = config.nodes ?? [{ role: "control-plane" }];
if (!nodes.some(({ role }: { role?: string }) => role === "worker")) {
  nodes.push({ role: "worker", image: nodes[0].image, extraMounts: nodes[0].extraMounts });
}

const credentialProviders = [...(extensions.credentialProviders ?? [])];
if (options.plugin) {
  credentialProviders.push({
    path: resolve(options.plugin),
    matchImages: [/^([^/]*[.:][^/]*|localhost)\//.exec(options.image)?.[1] ?? "docker.io"],
    args: options.arg,
    env: options.env?.map((name: string) => ({ name, value: process.env[name] })),
  });
}

const cluster = useCluster({
  name: "plugin-test",
  provider: options.provider,
  image: options["node-image"],
  config: { ...config, nodes },
  // A registry in a container of the author's is most likely on the usual network.
  extensions: { network: { name: "kind" }, ...extensions, credentialProviders },
});

beforeAll(async () => {
  if (options.manifest) await cluster.kubectl(["apply", "--filename", options.manifest]);
});

describePrivateImage({
  cluster,
  pulls: pullsOn(cluster),
  image: options.image,
  port: options.port && Number(options.port),
});
