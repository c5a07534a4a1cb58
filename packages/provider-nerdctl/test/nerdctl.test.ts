import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { expect, test } from "vitest";
import {
  fixtures,
  MACHINE,
  NODE_LABELS,
  stubClient,
  type Answer,
} from "../../provider-kit/test/stub-client.ts";
import { entriesOf } from "../../provider-kit/src/testing/archive.ts";
import nerdctl from "../src/index.ts";

const recorded = fixtures(import.meta.url);

function overStub(answers: Record<string, Answer>, name = "nerdctl") {
  const stub = stubClient(name, { version: recorded("version"), info: recorded("info"), ...answers });
  return { ...stub, provider: nerdctl({ name, env: stub.env }) };
}

// Synthetic: the recorded report as nerdctl 1.7's dockercompat package fills it in, with interfaces for networks.
const OLD_VERSION = { Client: { Version: "v1.7.7" } };
const { Id, Name, Image, Config, NetworkSettings } = recorded("container");
const OLD_CONTAINER = {
  Id,
  Name,
  Image,
  Config: { Labels: Config.Labels },
  State: { Status: "running", Running: true },
  NetworkSettings: {
    Ports: NetworkSettings.Ports,
    Networks: { "unknown-veth1": { IPAddress: "10.244.0.1" }, "unknown-eth0": NetworkSettings.Networks.kind },
  },
};

test.for([
  ["nerdctl 2, recorded", recorded("container")],
  ["nerdctl 1.7, synthetic", OLD_CONTAINER],
])("lists and inspects a node on %s", async ([, container]) => {
  const { provider } = overStub({ ps: recorded("ps"), "container inspect": [container] });
  expect(await provider.containers.list({ "io.x-k8s.kind.cluster": "" }, {})).toMatchObject([
    { name: "kind-control-plane", running: true, labels: NODE_LABELS },
  ]);
  expect(await provider.containers.inspect([Name], {})).toMatchObject([
    { networks: [{ name: "kind", ipv4: "10.73.0.2", ipv6: "fc00:73::2" }], ports: [{ hostPort: 40003 }] },
  ]);
});

test("synthetic nerdctl 1.7 starts one container at a time", async () => {
  const start = 'echo begin >> "$HOME/starts"; sleep 0.1; echo end >> "$HOME/starts"';
  const { provider, read } = overStub({ version: OLD_VERSION, start });
  await Promise.all(["one", "two"].map((name) => provider.containers.start(name, {})));
  expect(read("starts")).toBe("begin\nend\nbegin\nend\n");
});

test("nerdctl 2 starts containers side by side", async () => {
  const start = 'touch "$HOME/$3"; until [ -e "$HOME/one" ] && [ -e "$HOME/two" ]; do sleep 0.05; done';
  const { provider } = overStub({ start });
  const signal = AbortSignal.timeout(30_000);
  await expect(
    Promise.all(["one", "two"].map((name) => provider.containers.start(name, { signal }))),
  ).resolves.toHaveLength(2);
});

test.for([
  "task c28e1da2: already exists",
  "failed to start shim: mkdir /run/containerd/io.containerd.runtime.v2.task/default/c28e1da2: file exists",
])("a start that meets another call's succeeds if the container then runs: %s", async (complaint) => {
  const start = `echo '1 errors: ${complaint}' >&2; exit 1`;
  const startWith = (found) =>
    overStub({ start, "container inspect": found }).provider.containers.start("one", {});
  await expect(startWith([recorded("container")])).resolves.toBeUndefined();
  await expect(startWith([])).rejects.toThrow(complaint);
});

// The recorded report, with the fields changed that nerdctl's infoutil package sets for such a host.
test("synthetic rootless host on cgroup v2", async () => {
  const info = {
    ...recorded("info"),
    CgroupVersion: "2",
    SecurityOptions: ["name=cgroupns", "name=rootless"],
  };
  const { provider, argsOf } = overStub({ info });
  expect(await provider.info({})).toMatchObject({
    rootless: true,
    cgroupVersion: 2,
    capabilities: { copiesWhileStopped: false },
  });
  await provider.containers.create(MACHINE, {});
  expect(argsOf("create")).toContain("--device=/dev/fuse");
});

// Synthetic: the shape of the version command in finch's source.
test("as finch, runs that program and goes by the version of the nerdctl inside", async () => {
  const { provider } = overStub(
    { version: { Client: { Version: "v1.4.0", NerdctlClient: { Version: "v2.0.2" } } } },
    "finch",
  );
  expect([provider.name, await provider.ping({})]).toEqual(["finch", { version: "2.0.2", via: "finch" }]);
});

// Recorded from nerdctl 2.4, run by an ordinary user.
test("is installed but not usable for a user whose containerd is not running", async () => {
  const { provider } = overStub({
    version: { Client: recorded("version").Client, Server: null },
    info: `echo 'time="" level=fatal msg="rootless containerd not running? (hint: …)"' >&2; exit 1`,
  });
  await expect(provider.ping({})).rejects.toMatchObject({
    code: "ENGINE_UNAVAILABLE",
    installed: true,
    message: expect.stringContaining("rootless containerd not running"),
  });
});

test("keeps its report of an exit code out of a command's streamed errors", async () => {
  const report = 'time="now" level=fatal msg="exec failed with exit code 3"';
  const { provider } = overStub({ exec: `printf 'no newline' >&2; echo '${report}' >&2; exit 1` });
  const stderr = new PassThrough();
  const result = await provider.containers.exec("node", { argv: ["false"], stderr }, {});
  expect(result).toEqual({ exitCode: 3, stdout: "", stderr: "" });
  expect(String(stderr.read())).toBe("no newline");
});

test("does not attach an input that turns out to be empty", async () => {
  const { provider, argsOf } = overStub({});
  await provider.containers.exec("node", { argv: ["cat"], stdin: Readable.from([Buffer.alloc(0)]) }, {});
  expect(argsOf("exec")).toEqual(["exec", "--", "node", "cat"]);
});

// The first complaint is recorded from nerdctl 2.4, with its paths shortened.
test.for([
  ["file changed as we read it", 1, "fulfilled"],
  ["Cannot open: Permission denied", 2, "rejected"],
] as const)("copying out when tar says: %s", async ([complaint, status, outcome]) => {
  const stderr = `tar: kind: ${complaint}\nunable to copy: failed to wait [tar -c -f - kind]: exit status ${status}`;
  const { provider } = overStub({ cp: `echo archive; echo '${stderr}' >&2; exit 1` });
  const copy = Readable.from(provider.containers.copyOut("node", "/kind", {})).toArray();
  expect(await Promise.allSettled([copy])).toMatchObject([{ status: outcome }]);
});

test("leaves out a volume that is removed while the list is made", async () => {
  const { provider } = overStub({
    "volume ls": "echo kept gone",
    "volume inspect": `echo '[{"Name":"kept"}]'; printf '%s\\n' 'time="" level=warning msg="volume-store error\\nnot found"' 'time="" level=fatal msg="some volumes could not be inspected"' >&2; exit 1`,
  });
  expect(await provider.volumes.list({}, {})).toEqual([{ name: "kept", labels: {} }]);
});

test("under Lima, a copy out is staged in the VM, and removed from there", async () => {
  const { env, read } = stubClient("nerdctl.lima", {
    version: { Client: { Version: "v2.2.0" }, Server: {} },
    cp: 'echo "$3" >"$HOME/staged"; echo v1.34.3 >"$3"',
  });
  // The VM's tar is GNU's, which this machine may lack.
  const lima = `#!/bin/sh\nif [ "$1" = tar ]; then shift 3; exec tar "$@"; fi\nexec "$@"\n`;
  writeFileSync(join(env.HOME, "lima"), lima, { mode: 0o755 });
  const entries = await entriesOf(
    nerdctl({ name: "nerdctl.lima", env }).containers.copyOut("node", "/kind/version", {}),
  );
  expect(entries.map(({ name, content }) => [name, String(content)])).toEqual([["version", "v1.34.3\n"]]);
  expect(existsSync(dirname(read("staged")))).toBe(false);
});
