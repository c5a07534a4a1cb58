import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { engineContents } from "./engines.ts";
import { BUSYBOX_IMAGE, configFile, inLab, NODE_IMAGE, scratchDirectory } from "./environment.ts";
import { eventually } from "./eventually.ts";
import { kindred, type Output, type Program, program } from "./programs.ts";

export interface ClusterOptions {
  /** Outside the lab it gets a random suffix, so that it meets no cluster of the user's. */
  readonly name: string;
  /** docker in the lab; elsewhere the one that `scripts/test` found. */
  readonly provider?: string;
  /** Fields of the Cluster and Extensions documents. */
  readonly config?: object;
  readonly extensions?: object;
  /** Further arguments for `create cluster`. */
  readonly args?: readonly string[];
  /** Replaces every node's image; the empty string leaves them as the config has them. */
  readonly image?: string;
  /** Whether to pass `--ready`, as by default. */
  readonly ready?: boolean;
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface PodOptions {
  readonly node?: string;
  readonly image?: string;
}

/** A cluster that is driven as a user would: through the command line and kubectl. */
export interface TestCluster extends AsyncDisposable {
  readonly name: string;
  readonly provider: string;
  readonly kubeconfig: string;
  /** `KUBECONFIG`, `KINDRED_PROVIDER` and the options' own variables. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Runs kindred with `--name` added. */
  readonly kindred: Program;
  readonly kubectl: Program;
  /** The engine's own command line. */
  readonly engine: Program;
  create(): Promise<Output>;
  delete(): Promise<Output>;
  /** `kubectl get ... -o json`, parsed. */
  get<T = unknown>(...args: readonly string[]): Promise<T>;
  apply(...objects: readonly object[]): Promise<void>;
  /** Runs a shell script in a new pod, and resolves with its output. Rejects unless it succeeds. */
  runPod(script: string, options?: PodOptions): Promise<string>;
}

/** Describes a cluster without creating it. */
export function testCluster(options: ClusterOptions): TestCluster {
  const name = inLab ? options.name : `${options.name}-${randomBytes(3).toString("hex")}`;
  const { provider = process.env.E2E_PROVIDER ?? "docker", image = NODE_IMAGE } = options;
  const kubeconfig = join(scratchDirectory(), "kubeconfig");
  const env = { KUBECONFIG: kubeconfig, KINDRED_PROVIDER: provider, ...options.env };
  // The lab's nodes come with busybox. Elsewhere they get the engine's, so that no node has to pull it.
  const extensions = inLab
    ? options.extensions
    : { network: { name }, images: [BUSYBOX_IMAGE], ...options.extensions };
  const withEnv =
    (run: Program, ...trailing: readonly string[]): Program =>
    (args, runOptions) =>
      run([...args, ...trailing], { ...runOptions, env: { ...env, ...runOptions?.env } });

  const cluster: TestCluster = {
    name,
    provider,
    kubeconfig,
    env,
    kindred: withEnv(kindred, "--name", name),
    kubectl: withEnv(program("kubectl")),
    engine: program(provider),
    create: () =>
      cluster.kindred([
        ...["create", "cluster"],
        ...((options.config ?? extensions) ? ["--config", configFile(options.config, extensions)] : []),
        ...(image === "" ? [] : ["--image", image]),
        ...(options.ready === false ? [] : ["--ready"]),
        ...(options.args ?? []),
      ]),
    delete: () => cluster.kindred(["delete", "cluster"]),
    get: async <T>(...args: readonly string[]) =>
      JSON.parse((await cluster.kubectl(["get", ...args, "--output", "json"])).stdout) as T,
    async apply(...items) {
      const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      await cluster.kubectl(["apply", "--validate=false", "--filename", "-"], { input });
    },
    runPod: (script, podOptions) => runPod(cluster, script, podOptions),
    [Symbol.asyncDispose]: () => cluster.delete().then(() => undefined),
  };
  return cluster;
}

/** For `await using`. */
export async function createCluster(options: ClusterOptions): Promise<TestCluster> {
  const cluster = testCluster(options);
  await cluster.create();
  return cluster;
}

/** One cluster for all the tests of the enclosing file or `describe`. */
export function useCluster(options: ClusterOptions): TestCluster {
  const cluster = testCluster(options);
  beforeAll(() => cluster.create());
  afterAll(() => cluster.delete());
  return cluster;
}

/** For a cluster that one of its tests deletes: any test that runs after that one gets a new cluster. */
export function createWhenMissing(
  cluster: TestCluster,
  create: () => Promise<unknown> = () => cluster.create(),
): void {
  let creation: Promise<unknown> | undefined;
  beforeEach(async () => {
    // A create that has failed fails the remaining tests at once.
    await creation;
    const { containers } = await engineContents(cluster.provider);
    if (!containers.includes(`${cluster.name}-control-plane`)) await (creation = create());
  });
}

async function runPod(cluster: TestCluster, script: string, options: PodOptions = {}): Promise<string> {
  const name = `run-${randomBytes(4).toString("hex")}`;
  const { image = BUSYBOX_IMAGE, node } = options;
  const container = { name: "main", image, imagePullPolicy: "IfNotPresent", command: ["sh", "-ec", script] };
  const spec = { restartPolicy: "Never", nodeName: node, containers: [container] };
  // Until the default ServiceAccount exists, a pod is refused.
  await eventually(() => cluster.apply({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec }));
  const phase = await eventually(async () => {
    const { status } = await cluster.get<{ status: { phase: string } }>("pod", name);
    if (status.phase === "Succeeded" || status.phase === "Failed") return status.phase;
    throw new Error(`The pod has not finished: ${JSON.stringify(status)}`);
  });
  const { stdout } = await cluster.kubectl(["logs", name]);
  if (phase === "Failed") throw new Error(`The pod failed:\n${stdout}`);
  return stdout;
}

/** A script for `runPod` that prints the API server's Service address. */
export const RESOLVE_KUBERNETES =
  "nslookup kubernetes.default.svc.cluster.local; nc -w 5 kubernetes.default 443 </dev/null";
