import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fakeProvider } from "@kindred/provider-kit/testing";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { Interrupt } from "../src/interrupt.ts";
import { kindred, temporaryDirectory } from "./harness.ts";

const HEADER = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
/** Synthetic, in the shape of the admin.conf that kubeadm writes. */
const ADMIN_CONF = JSON.stringify({
  clusters: [{ name: "c", cluster: { server: "https://inside:6443", "certificate-authority-data": "Y2E=" } }],
  contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
  users: [{ name: "u", user: { "client-certificate-data": "Y3J0", "client-key-data": "a2V5" } }],
});

let provider, home;
beforeEach(() => {
  home = temporaryDirectory();
  provider = fakeProvider({ images: ["node:1"] });
});

const cli = (line, { env, ...overrides } = {}) =>
  kindred(line, { provider, env: { HOME: home, ...env }, ...overrides });
const containers = async () => (await provider.containers.list({}, {})).map(({ name }) => name).sort();

async function seed(cluster, ...roles) {
  await provider.networks.create({ name: `net-${cluster}`, subnets: [] }, {});
  for (const role of ["control-plane", ...roles]) {
    const name = `${cluster}-${role}`;
    const labels = { "io.x-k8s.kind.cluster": cluster, "io.x-k8s.kind.role": role };
    const ports = [{ containerPort: 6443, protocol: "tcp", hostAddress: "127.0.0.1" }];
    await provider.containers.create(
      { name, image: "node:1", labels, ports, network: { name: `net-${cluster}` } },
      {},
    );
    await provider.containers.start(name, {});
    provider.container(name).writeFile("/etc/kubernetes/admin.conf", ADMIN_CONF);
  }
}

describe("get", () => {
  test.each([
    ["get clusters", "No kind clusters found.\n"],
    ["get nodes", 'No kind nodes found for cluster "kind".\n'],
    ["get nodes -A", "No kind nodes for any cluster.\n"],
  ])("%s with nothing to list succeeds, with only a note on stderr", async (line, stderr) => {
    expect(await cli(line)).toEqual({ status: 0, stdout: "", stderr });
    expect(await cli(`${line} -o json`)).toEqual({ status: 0, stdout: "[]\n", stderr: "" });
  });

  test("clusters are sorted, and stopped ones are listed", async () => {
    await seed("b");
    await seed("a", "worker");
    await provider.containers.stop("b-control-plane", { graceSeconds: 0 });
    expect((await cli("get clusters")).stdout).toBe("a\nb\n");
    expect(JSON.parse((await cli("get clusters -o json")).stdout)).toMatchObject([
      { name: "a", state: "running" },
      {
        name: "b",
        state: "stopped",
        nodes: [{ name: "b-control-plane", role: "control-plane", running: false }],
      },
    ]);
  });

  test("--name beats KIND_CLUSTER_NAME, which beats the default, and an empty one is unset", async () => {
    for (const name of ["kind", "flag", "variable"]) await seed(name);
    const nodes = async (flags, KIND_CLUSTER_NAME) =>
      (await cli(`get nodes ${flags}`, { env: { KIND_CLUSTER_NAME } })).stdout;
    expect(await nodes("-n flag", "variable")).toBe("flag-control-plane\n");
    expect(await nodes("", "variable")).toBe("variable-control-plane\n");
    expect(await nodes("", "")).toBe("kind-control-plane\n");
    expect(await nodes("-A", "variable")).toBe(
      "flag-control-plane\nkind-control-plane\nvariable-control-plane\n",
    );
  });

  test("nodes include the API load balancer", async () => {
    await seed("kind", "external-load-balancer");
    expect(JSON.parse((await cli("get nodes -o json")).stdout)).toContainEqual({
      name: "kind-external-load-balancer",
      role: "external-load-balancer",
      running: true,
      image: "node:1",
      ipv4: "172.18.0.3",
      cluster: "kind",
    });
  });

  test("the kubeconfig is YAML and a blank line, or the same as JSON", async () => {
    await seed("kind");
    const { stdout } = await cli("get kubeconfig");
    expect(stdout).toMatch(/[^\n]\n\n$/);
    expect(parse(stdout).clusters).toMatchObject([
      { name: "kind-kind", cluster: { server: expect.stringMatching(/^https:..127.0.0.1:/) } },
    ]);
    expect(JSON.parse((await cli("get kubeconfig -o json")).stdout)).toEqual(parse(stdout));
    expect((await cli("get kubeconfig --internal")).stdout).toContain("https://inside:6443");
  });
});

test.each([
  ["get kubeconfig", 1],
  ["export kubeconfig", 1],
  ["export logs", 1],
  ["get nodes", 0],
  ["delete cluster", 0],
])("%s without --name tells of the cluster that does exist", async (line, status) => {
  await seed("only-one");
  const result = await cli(line);
  expect(result).toMatchObject({ status, stdout: "" });
  expect(result.stderr).toMatch(/"kind".*only-one/s);
  expect(await containers()).toEqual(["only-one-control-plane"]);
});

describe("export and delete", () => {
  test("the kubeconfig's entries come and go with kind's messages", async () => {
    await seed("dev", "worker");
    const file = join(home, "elsewhere");
    const flags = `--name dev --kubeconfig ${file}`;
    expect((await cli(`export kubeconfig ${flags}`)).stderr).toBe('Set kubectl context to "kind-dev"\n');
    expect(parse(readFileSync(file, "utf8"))["current-context"]).toBe("kind-dev");
    expect(existsSync(join(home, ".kube"))).toBe(false);

    expect(await cli(`delete cluster ${flags}`)).toEqual({
      status: 0,
      stdout: "",
      stderr: 'Deleting cluster "dev" ...\nDeleted nodes: ["dev-control-plane" "dev-worker"]\n',
    });
    expect(readFileSync(file, "utf8")).not.toContain("kind-dev");
    expect(await containers()).toEqual([]);
  });

  test("delete clusters removes the named ones, or all", async () => {
    for (const name of ["a", "b", "c"]) await seed(name);
    expect((await cli(["delete", "clusters", "a", ""])).status).toBe(0);
    expect(await containers()).toEqual(["b-control-plane", "c-control-plane"]);
    expect((await cli("delete clusters -A")).stderr).toMatch(/\nDeleted clusters: \["b" "c"\]\n$/);
    expect(await containers()).toEqual([]);
  });

  test("delete clusters goes on past a failure, and then fails", async () => {
    for (const name of ["a", "b"]) await seed(name);
    vi.spyOn(provider.containers, "remove").mockRejectedValueOnce(new Error("device busy"));
    expect(await cli("delete clusters a b")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(
        'Deleted clusters: ["b"]\nERROR: failed to delete cluster "a": device busy',
      ),
    });
    expect(await containers()).toEqual(["a-control-plane"]);
  });
});

describe("config", () => {
  const names = ({ stdout }) => JSON.parse(stdout).nodes.map(({ name }) => name);

  test("render takes create's flags, and the name from the config if none is given", async () => {
    const stdin = `${HEADER}name: file`;
    const line = "config render --config=- --image= --workers 1 -o json";
    expect(names(await cli(line, { stdin }))).toEqual(["file-control-plane", "file-worker"]);
    expect(names(await cli(line, { stdin, env: { KIND_CLUSTER_NAME: "env" } }))[0]).toBe("env-control-plane");
  });

  test("KINDRED_DEFAULT_IMAGE is for the nodes whose image neither the config nor a flag names", async () => {
    const [stdin, env] = [
      `${HEADER}nodes: [{}, { role: worker, image: "file:1" }]`,
      { KINDRED_DEFAULT_IMAGE: "env:1" },
    ];
    const images = async (flags) =>
      (await cli(`config images --engine --config=- ${flags}`.trim(), { stdin, env })).stdout
        .trim()
        .split("\n");
    expect(await images("")).toEqual(["env:1", "file:1"]);
    expect(await images("--image flag:1")).toEqual(["flag:1"]);
  });

  test("render prints the same documents as YAML, for the version asked", async () => {
    const line = "config render --kubernetes-version v1.30.0";
    const documents = parseAllDocuments((await cli(line)).stdout).map((document) => document.toJS());
    expect(documents).toEqual(JSON.parse((await cli(`${line} -o json`)).stdout).nodes[0].kubeadm);
    expect(documents[0].kubernetesVersion).toBe("v1.30.0");
  });

  test("a bad config is refused with its place, before any engine is looked for", async () => {
    const file = join(home, "bad.yaml");
    writeFileSync(file, `${HEADER}nodez: []\n`);
    const env = { KIND_EXPERIMENTAL_ABSENT_NETWORK: "net" };
    const { status, stderr } = await cli(`create cluster --provider absent --config ${file}`, {
      provider: undefined,
      env,
    });
    expect(status).toBe(1);
    expect(stderr).toContain(`${file}:3:1`);
  });

  test("the schema covers the addons that ship with the command line", async () => {
    const { stdout } = await cli("config schema");
    for (const key of ["registry", "credentialProviders", "simulatedNodes"])
      expect(stdout).toContain(`"${key}": {`);
    expect(stdout).not.toContain("Needs the package @kindred/addon-");
  });
});

// The fake's nodes never boot, so these show all that happens up to that point.
describe("create cluster", () => {
  const create = (flags, overrides) => cli(`create cluster --image node:1 ${flags}`, overrides);
  async function failingCreate(flags, overrides) {
    const result = create(flags, overrides);
    await vi.waitFor(() => expect(provider.container("kind-control-plane").running).toBe(true), {
      timeout: 30_000,
    });
    provider.container("kind-control-plane").exit(1);
    return result;
  }
  beforeEach(() => {
    vi.stubEnv("TMPDIR", home);
    return () => vi.unstubAllEnvs();
  });

  test("kind's variables set the network and the snapshotter, and --retain keeps the node", async () => {
    const env = {
      KIND_EXPERIMENTAL_FAKE_NETWORK: "mine",
      KIND_EXPERIMENTAL_DOCKER_NETWORK: "for-another-engine",
      KIND_EXPERIMENTAL_CONTAINERD_SNAPSHOTTER: "native",
    };
    const { status, stderr } = await failingCreate("--retain", { env });
    expect(status).toBe(1);
    expect(stderr).toContain('WARNING: using the network "mine" due to KIND_EXPERIMENTAL_FAKE_NETWORK');
    expect(provider.container("kind-control-plane").spec).toMatchObject({
      network: { name: "mine" },
      env: { KIND_EXPERIMENTAL_CONTAINERD_SNAPSHOTTER: "native" },
    });
  });

  test("a failure marks its step, leaves nothing, and still gives the timings", async () => {
    const { status, stdout, stderr } = await failingCreate("--timings");
    expect(status).toBe(1);
    expect(stderr).toMatch(/^Creating cluster "kind" \.\.\.\n • .*\n ✗ .*\nERROR: /s);
    expect(stdout).toMatch(/^STEP .*\(failed\).*\nTotal /s);
    expect(await containers()).toEqual([]);
  });

  test("a signal undoes the create, and sets the exit status", async () => {
    const controller = new AbortController();
    const result = create("--workers 1", { signal: controller.signal });
    await vi.waitFor(async () => expect(await containers()).toHaveLength(2), { timeout: 30_000 });
    controller.abort(new Interrupt("SIGTERM"));
    expect(await result).toMatchObject({
      status: 143,
      stderr: expect.stringMatching(/ERROR: interrupted by SIGTERM\n$/),
    });
    expect(await containers()).toEqual([]);
  });
});

describe("choosing the provider", () => {
  const refused = async (flags, env) =>
    (await cli(`get clusters ${flags}`, { provider: undefined, env })).stderr;

  test("--provider beats KINDRED_PROVIDER, which beats kind's variable, and neither falls back", async () => {
    const env = { KINDRED_PROVIDER: "second", KIND_EXPERIMENTAL_PROVIDER: "third" };
    expect(await refused("--provider first", env)).toMatch(/^ERROR: no provider named "first"/);
    expect(await refused("", env)).toMatch(/^ERROR: no provider named "second"/);
  });
});

describe("completion", () => {
  const offered = async (...words) =>
    (await cli(["complete", "--", ...words])).stdout.replace(/\t.*\n/g, " ").trim();

  test("offers commands, flags and choices, and files only where a path goes", async () => {
    expect(await offered("get", "k")).toBe("kubeconfig :4");
    expect(await offered("-v", "2", "create", "cluster", "--wo")).toBe("--workers :4");
    expect(await offered("get", "nodes", "--output=j")).toBe("json :4");
    expect(await offered("create", "cluster", "--config", "")).toBe(":0");
    expect(await offered("export", "logs", "")).toBe(":0");
  });

  test("offers cluster names, and stays quiet if the engine fails", async () => {
    await seed("dev");
    expect(await offered("get", "nodes", "-n", "")).toBe("dev :4");
    expect(await offered("delete", "clusters", "other", "d")).toBe("dev :4");
    vi.spyOn(provider.containers, "list").mockRejectedValue(new Error("down"));
    expect(await cli(["complete", "--", "get", "nodes", "-n", ""])).toEqual({
      status: 0,
      stdout: ":4\n",
      stderr: "",
    });
  });

  test("offers the named cluster's nodes, and the providers", async () => {
    await seed("dev", "worker");
    expect(await offered("stop", "node", "--name", "dev", "dev-w")).toBe("dev-worker :4");
    expect(await offered("create", "port", "-n", "dev", "--node", "dev-w")).toBe("dev-worker :4");
    expect(await offered("shell", "dev-w")).toBe(":4");
    expect(await offered("--provider", "pod")).toBe("podman :4");
  });

  test("the bash script passes on the words before the cursor, and offers the answer", async () => {
    const script = `${(await cli("completion bash")).stdout}
      kindred() { printf '%s\\tdescription\\n' "$#" "$3"; echo :4; }
      COMP_LINE='kindred get --after' COMP_POINT=12; __kindred_complete; echo "\${COMPREPLY[@]}"`;
    expect(execFileSync("bash", ["-c", script], { encoding: "utf8" })).toBe("4 get\n");
  });

  test.each(["fish", "powershell", "zsh"])(
    "the %s script calls the program by its own name",
    async (shell) => {
      const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
      await cli(`completion ${shell}`, { launcher: "/bin/kind" });
      expect(log.mock.lastCall[0]).toMatch(/\bkind complete /);
      log.mockRestore();
    },
  );
});
