import { expect, test } from "vitest";
import { HOST_NAME } from "../../../src/contract/names.ts";
import { intercepted, world } from "../../world/world.ts";

const COREDNS = "/api/v1/namespaces/kube-system/configmaps/coredns";
const KUBEADMS = ".:53 {\n    prometheus :9153\n}\n";

async function clusterOnHost() {
  const made = await world();
  const host = { address: "192.0.2.1" };
  const provider = intercepted(made.provider, (name, [, command], proceed) =>
    name === "containers.exec" && command.argv.at(-1) === "/run/kindred-host-address"
      ? Promise.resolve({ exitCode: 0, stdout: host.address, stderr: "" })
      : proceed(),
  );
  const setCorefile = (Corefile) => made.api.objects.set(COREDNS, { metadata: {}, data: { Corefile } });
  setCorefile(KUBEADMS);
  const cluster = await made.libraryOver(provider).create({ workers: 1 });
  const restart = async () => {
    await cluster.stop();
    await cluster.start();
  };
  return {
    made,
    cluster,
    host,
    restart,
    setCorefile,
    corefile: () => made.api.objects.get(COREDNS).data.Corefile,
  };
}

test("a create names the host in every node and in DNS, and a start follows it to a new address", async () => {
  const { made, host, restart, corefile } = await clusterOnHost();
  expect(made.ran(/kindred-host\.path/)).toHaveLength(2);
  expect(corefile()).toContain(`${HOST_NAME}. 30 IN A 192.0.2.1`);
  host.address = "192.0.2.9";
  await restart();
  expect(made.ran(/kindred-host\.path/)).toHaveLength(4);
  expect(corefile()).toContain(`${HOST_NAME}. 30 IN A 192.0.2.9`);
});

test("a start does not put back a name that the user has taken out", async () => {
  const { restart, setCorefile, corefile } = await clusterOnHost();
  setCorefile(KUBEADMS);
  await restart();
  expect(corefile()).toBe(KUBEADMS);
});

test("a start gives up on the Corefile when the caller's time is up", async () => {
  const { made, cluster } = await clusterOnHost();
  await cluster.stop();
  made.api.refuses = (_method, path) => path === COREDNS;
  await expect(cluster.start({ ready: 300 })).rejects.toMatchObject({ code: "NOT_READY" });
});
