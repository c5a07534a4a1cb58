import { setTimeout as delay } from "node:timers/promises";
import { createKindred } from "@kindred/core";
import { afterEach, describe, expect, test } from "vitest";
import { engineContents, inLab, lines, nerdctl, NODE_IMAGE, program } from "../../src/index.ts";
import { allTransports, transport } from "../../src/transports.ts";

// These races are all over before Kubernetes starts.
const NODES_ONLY = { image: NODE_IMAGE, kubeconfig: false, stopBeforeKubernetes: true } as const;

describe.runIf(inLab).for(allTransports())(
  "$title (lab only: it removes the kind network)",
  ({ engine, provider }) => {
    const networks = async () => lines(await program(engine)(["network", "ls", "--format", "{{.Name}}"]));

    test("five simultaneous creates with no network leave exactly one", async ({ onTestFinished }) => {
      const names = ["one", "two", "three", "four", "five"];
      const kindred = createKindred({ provider });
      onTestFinished(async () => {
        await Promise.all(names.map((name) => kindred.cluster(name).delete({ kubeconfig: false })));
        await provider.networks.remove("kind", {});
      }, 120_000);
      await provider.networks.remove("kind", {});

      const outcomes = await Promise.allSettled(names.map((name) => kindred.create({ ...NODES_ONLY, name })));

      expect(outcomes.filter(({ status }) => status === "rejected")).toEqual([]);
      expect((await networks()).filter((name) => name.startsWith("kind"))).toEqual(["kind"]);
    });
  },
);

describe.runIf(inLab)("nerdctl (lab only: it resets the firewall)", () => {
  const { provider } = transport("nerdctl", "CLI");
  const kindred = createKindred({ provider });
  const cluster = kindred.cluster("again");
  /** containerd looks for containers to restart every 10 s. */
  const longerThanTheRestartMonitor = () => delay(12_000);

  afterEach(async () => {
    await cluster.delete({ kubeconfig: false });
    await provider.networks.remove("kind", {});
  });

  test("a deleted cluster can be created again at once, and then stays stopped", async () => {
    const before = await engineContents("nerdctl");
    await kindred.create({ ...NODES_ONLY, name: "again" });
    await cluster.delete({ kubeconfig: false });
    await kindred.create({ ...NODES_ONLY, name: "again" });

    await cluster.stop();
    await longerThanTheRestartMonitor();
    expect(await kindred.list()).toMatchObject([{ name: "again", state: "stopped" }]);

    await cluster.delete({ kubeconfig: false });
    expect(await engineContents("nerdctl")).toEqual(before);
  });

  test.for(Array.from({ length: 20 }, (_, index) => index + 1))(
    "three nodes start from a clean network state (%i of 20)",
    async () => {
      await nerdctl(["network", "prune", "--force"]);
      await forgetNetworkState();
      await kindred.create({ ...NODES_ONLY, name: "again", workers: 2 });
      const [{ state, nodes } = expect.unreachable()] = await kindred.list();
      expect([state, nodes.length]).toEqual(["running", 3]);
    },
  );
});

/** Removes what nerdctl and its CNI plugins make on first use: the default network and the shared chains. */
async function forgetNetworkState() {
  const script = `
    rm -f /etc/cni/net.d/nerdctl-bridge.conflist
    for family in iptables ip6tables; do "$family-save" | grep -v CNI- | "$family-restore"; done`;
  await program("sh")(["-ec", script]);
}
