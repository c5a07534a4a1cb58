import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import script from "../../../src/kernel/speedups/scripts/write-cni-config.sh";

const RULES =
  "-A POSTROUTING -j KIND-MASQ-AGENT\n-A KIND-MASQ-AGENT -m comment --comment out -j MASQUERADE\n";
const QUEUES = "proc/net/netfilter/nfnetlink_queue";
const WAIT = { timeout: 30_000 };

function nodeWith(files, mode = "when-safe") {
  const root = mkdtempSync(join(tmpdir(), "kindred-cni-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  };
  const iptables = '#!/bin/sh\ncat "$0.rules"\nprintf . >>"$0.calls"\n';
  const all = { "sys/class/net/eth0/mtu": "1450\n", iptables, "iptables.calls": "", ...files };
  for (const [path, text] of Object.entries(all)) write(path, text);
  const args = (mode) => ["-c", script, "bash", mode, root, '{"mtu":"MTU"}', join(root, "iptables")];
  execFileSync("bash", args(mode));
  const config = join(root, "etc/cni/net.d/10-kindnet.conflist");
  const calls = () => readFileSync(join(root, "iptables.calls")).length;
  async function looksAgain() {
    const before = calls();
    await vi.waitFor(() => expect(calls()).toBeGreaterThan(before + 2), WAIT);
  }
  return {
    write,
    looksAgain,
    confirm: (env) => promisify(execFile)("bash", args("confirm"), { env: { ...process.env, ...env } }),
    config: () => (existsSync(config) ? readFileSync(config, "utf8") : undefined),
    async expectNoConfig() {
      await looksAgain();
      expect(existsSync(config)).toBe(false);
    },
    expectConfig: () => vi.waitFor(() => expect(readFileSync(config, "utf8")).toBe('{"mtu":1450}\n'), WAIT),
  };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("pods get no network until kindnet masquerades and its policy engine listens", async () => {
  const node = nodeWith({
    "kind/manifests/default-cni.yaml": "resources: [networkpolicies]",
    "iptables.rules": "-A KUBE-POSTROUTING -j MASQUERADE\n",
    [QUEUES]: "",
  });
  await node.expectNoConfig();
  node.write("iptables.rules", RULES);
  await node.expectNoConfig();
  node.write(QUEUES, "  101 2 0 2 128 0 0 0 1\n");
  await node.expectConfig();
});

onLinux("a kindnet with no policy engine need only masquerade", async () => {
  const node = nodeWith({ "kind/manifests/default-cni.yaml": "resources: [nodes]", "iptables.rules": "" });
  await node.expectNoConfig();
  node.write("iptables.rules", RULES);
  await node.expectConfig();
});

const STARTING = {
  "kind/manifests/default-cni.yaml": "resources: [networkpolicies]",
  "iptables.rules": "",
  [QUEUES]: "",
};

onLinux("a config that is written at once is confirmed only when kindnet is up", async () => {
  const node = nodeWith(STARTING, "at-once");
  expect(node.config()).toBe('{"mtu":1450}\n');
  const confirmed = vi.fn();
  const confirming = node.confirm().then(confirmed);
  await node.looksAgain();
  expect(confirmed).not.toHaveBeenCalled();
  node.write(QUEUES, "  101 2 0 2 128 0 0 0 1\n");
  node.write("iptables.rules", RULES);
  await confirming;
  expect(node.config()).toBe('{"mtu":1450}\n');
});

onLinux("where no list of packet queues can be read, kindnet's own config confirms it", async () => {
  const manifest = { "kind/manifests/default-cni.yaml": "resources: [networkpolicies]" };
  const node = nodeWith({ ...manifest, "iptables.rules": RULES }, "at-once");
  const confirming = node.confirm({ KINDRED_WAIT: "600" });
  node.write("etc/cni/net.d/10-kindnet.conflist", "{}");
  await confirming;
  expect(node.config()).toBe("{}");
});

onLinux.each([
  ["is taken back if kindnet never masquerades", {}, undefined],
  ["stays if only the policy engine is missing", { "iptables.rules": RULES }, '{"mtu":1450}\n'],
  ["is not taken back once it is kindnet's own", { "etc/cni/net.d/10-kindnet.conflist": "{}" }, "{}"],
])("that config %s", async (_, changes, left) => {
  const node = nodeWith(STARTING, "at-once");
  for (const [path, text] of Object.entries(changes)) node.write(path, text);
  await node.confirm({ KINDRED_WAIT: "0" });
  expect(node.config()).toBe(left);
});
