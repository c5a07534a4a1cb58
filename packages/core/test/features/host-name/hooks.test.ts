import { expect, test } from "vitest";
import { HOST_NAME } from "../../../src/contract/names.ts";
import { intercepted, world } from "../../world/world.ts";

const COREDNS = "/api/v1/namespaces/kube-system/configmaps/coredns";
const KUBEADMS = ".:53 {\n    prometheus :9153\n}\n";

const PRINTED = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "coredns", namespace: "kube-system" },
};

/** With `isPrinted`, kubeadm prints CoreDNS's config for the create to write. Otherwise it writes that itself. */
async function clusterOnHost({ isPrinted = true } = {}) {
  const made = await world();
  const host = { address: "192.0.2.1" };
  const setCorefile = (Corefile) => made.api.objects.set(COREDNS, { metadata: {}, data: { Corefile } });
  const answer = (argv) => {
    if (argv.at(-1) === "/run/kindred-host-address") return host.address;
    if (!argv.includes("coredns")) return undefined;
    if (!argv.includes("--print-manifest")) setCorefile(KUBEADMS);
    return isPrinted ? JSON.stringify({ ...PRINTED, data: { Corefile: KUBEADMS } }) : "";
  };
  const provider = intercepted(made.provider, (name, [, command], proceed) => {
    const stdout = name === "containers.exec" ? answer(command.argv) : undefined;
    return stdout === undefined ? proceed() : Promise.resolve({ exitCode: 0, stdout, stderr: "" });
  });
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

test("a create names the host in a config that kubeadm has written", async () => {
  const { corefile } = await clusterOnHost({ isPrinted: false });
  expect(corefile()).toContain(`${HOST_NAME}. 30 IN A 192.0.2.1`);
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
