import { randomBytes } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { parse, stringify } from "yaml";
import { ENGINE, LAB_IMAGES, NODE_IMAGE, previousImageFlags, PROVIDER } from "./machine.ts";
import type { Options } from "./options.ts";

const KIND_CONFIG = { kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4" };
const REGISTRY_PORT = 5017;
const REGISTRY = `localhost:${REGISTRY_PORT}`;
const LOGIN = { username: "conformance", password: "example" };

/** What each suite needs beyond a default cluster. */
const EXTENSIONS: Readonly<Record<Options["suite"], object | undefined>> = {
  conformance: undefined,
  "load-balancers": { cloudProvider: true },
  "credential-provider": {
    registry: { port: REGISTRY_PORT, auth: LOGIN },
    credentialProviders: [
      {
        path: resolve("examples/credential-provider/static-login"),
        matchImages: [REGISTRY],
        env: [
          { name: "REGISTRY_USERNAME", value: LOGIN.username },
          { name: "REGISTRY_PASSWORD", value: LOGIN.password },
        ],
      },
    ],
  },
};

/** The cluster under test, with two workers. Its name and its kubeconfig are its own, so it disturbs no other. */
export class Cluster {
  readonly #name = `conformance-${randomBytes(3).toString("hex")}`;
  readonly #scratch = mkdtempSync(join(tmpdir(), "conformance-"));
  readonly #options: Options;
  /** What kindred, kind, kubectl and the suite need in their environment. */
  readonly env: Record<string, string> = {
    KUBECONFIG: join(this.#scratch, "kubeconfig"),
    KIND_CLUSTER_NAME: this.#name,
    KIND_EXPERIMENTAL_PROVIDER: PROVIDER,
  };

  constructor(options: Options) {
    this.#options = options;
  }

  async create(): Promise<void> {
    if (this.#options.creator === "kind") await this.#createWithKind();
    else await this.#createWithKindred();
    // No test's pod tolerates the control plane's taint.
    const workers = `${this.#name}-worker,${this.#name}-worker2`;
    if (LAB_IMAGES) await this.#creator("load", "image-archive", LAB_IMAGES, "--nodes", workers);
    await this.#favourControlPlane();
  }

  /** Saves the cluster, lets `dirty` change it, and puts it back. */
  async dirtyAndPutBack(way: "rewind" | "restore", dirty: () => Promise<void>): Promise<void> {
    const clean = await this.#namespaces();
    await this.#kindred("create", way === "rewind" ? "checkpoint" : "snapshot", this.#name);
    await dirty();
    if ((await this.#namespaces()) === clean) throw new Error("The tests left nothing to put back.");

    if (way === "rewind") await this.#kindred("rewind", "cluster");
    else await this.#kindred("create", "cluster", "--from-snapshot", this.#name, "--replace", "--ready");
    await this.#favourControlPlane();
    if ((await this.#namespaces()) !== clean)
      throw new Error(`The ${way} left other namespaces than were saved.`);
  }

  async upgrade(): Promise<void> {
    const version = (): Promise<string> => this.#run("kubectl", ["get", "--raw=/version"]);
    const before = await version();
    await this.#kindred("upgrade", "cluster", "--image", NODE_IMAGE);
    if ((await version()) === before) throw new Error("The upgrade left the API server on its version.");
    await this.#favourControlPlane();
  }

  /** Puts agnhost into the cluster's registry, and tells the suite that its private image is there. */
  async providePrivateImage(images: readonly string[]): Promise<void> {
    const source = images.find((image) => image.startsWith("registry.k8s.io/e2e-test-images/agnhost:"));
    const name = images.find((image) => image.startsWith("gcr.io/k8s-authenticated-test/"));
    if (!source || !name) throw new Error("This version of the suite has no private image.");
    const target = `${REGISTRY}/${name.slice(name.lastIndexOf("/") + 1)}`;

    const plainHttp = PROVIDER === "podman" ? ["--tls-verify=false"] : [];
    const login = ["login", ...plainHttp, "--username", LOGIN.username, "--password-stdin", REGISTRY];
    await execa(ENGINE, LAB_IMAGES ? ["load", "--input", LAB_IMAGES] : ["pull", source]);
    await execa(ENGINE, ["tag", source, target]);
    await execa(ENGINE, login, { input: LOGIN.password });
    await execa(ENGINE, ["push", ...plainHttp, target]);
    await execa(ENGINE, ["logout", REGISTRY]);
    await execa(ENGINE, ["rmi", target]);

    this.env.KUBE_TEST_REPO_LIST = await this.#write("registries.yaml", { privateRegistry: REGISTRY });
  }

  async exportLogs(directory: string): Promise<void> {
    await this.#creator("export", "logs", directory);
  }

  async delete(): Promise<void> {
    await this.#creator("delete", "cluster");
    if (this.#options.suite === "credential-provider")
      await this.#kindred("delete", "registry", "--port", String(REGISTRY_PORT));
    if (this.#options.after === "restore" && (await this.#kindred("get", "snapshots")).includes(this.#name))
      await this.#kindred("delete", "snapshot", this.#name);
    await rm(this.#scratch, { recursive: true });
  }

  async #createWithKindred(): Promise<void> {
    const image = this.#options.after === "upgrade" ? await previousImageFlags() : ["--image", NODE_IMAGE];
    const args = [...image, "--workers", "2", "--ready"];
    if (this.#options.creator === "plain") args.push("--plain");
    const extensions = EXTENSIONS[this.#options.suite];
    if (extensions) {
      const document = { kind: "Extensions", apiVersion: "kindred/v1alpha1", ...extensions };
      args.push("--config", await this.#write("cluster.yaml", KIND_CONFIG, document));
    }
    await this.#kindred("create", "cluster", ...args);
  }

  async #createWithKind(): Promise<void> {
    const { LAB_KIND_CONFIG } = process.env;
    const base = LAB_KIND_CONFIG ? (parse(await readFile(LAB_KIND_CONFIG, "utf8")) as object) : KIND_CONFIG;
    const nodes = ["control-plane", "worker", "worker"].map((role) => ({ role, image: NODE_IMAGE }));
    const config = await this.#write("cluster.yaml", { ...base, nodes });
    await this.#creator("create", "cluster", "--config", config, "--wait", "5m");
  }

  /** The lab may have two busy cores. With only an equal share of them, the API server fails its liveness probe. */
  async #favourControlPlane(): Promise<void> {
    if (LAB_IMAGES) await execa(ENGINE, ["update", "--cpu-shares", "4096", `${this.#name}-control-plane`]);
  }

  async #write(name: string, ...documents: readonly object[]): Promise<string> {
    const file = join(this.#scratch, name);
    await writeFile(file, documents.map((document) => stringify(document)).join("---\n"));
    return file;
  }

  #namespaces(): Promise<string> {
    return this.#run("kubectl", ["get", "namespaces", "--output", "name"]);
  }

  /** Runs a command that kind and kindred share, with whichever made the cluster. */
  #creator(...args: string[]): Promise<string> {
    return this.#options.creator === "kind" ? this.#run("kind", args) : this.#kindred(...args);
  }

  #kindred(...args: string[]): Promise<string> {
    return this.#run(process.execPath, [resolve("apps/cli/bin/kindred.js"), ...args]);
  }

  async #run(program: string, args: readonly string[]): Promise<string> {
    return (await execa(program, args, { env: this.env })).stdout;
  }
}
