import { rmSync, writeFileSync } from "node:fs";
import { describeConformance } from "@kindred/provider-kit/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BUSYBOX_IMAGE, docker, eventually, program } from "../../src/index.ts";
import { allTransports } from "../../src/transports.ts";

const REGISTRY = "localhost:5990";
const REGISTRY_IMAGE = "docker.io/library/registry:2";
const transports = allTransports();
const pullable = (index: number) => `${REGISTRY}/conformance/image${index}:1`;

beforeAll(async () => {
  await docker([
    "run",
    "--detach",
    "--name=conformance-registry",
    "--publish=127.0.0.1:5990:5000",
    REGISTRY_IMAGE,
  ]);
  for (const index of transports.keys()) {
    await docker(["tag", BUSYBOX_IMAGE, pullable(index)]);
    await eventually(() => docker(["push", pullable(index)]));
    await docker(["rmi", pullable(index)]);
  }
});

afterAll(() => docker(["rm", "--force", "--volumes", "conformance-registry"]));

const CDI_SPEC = "/etc/cdi/conformance.json";
beforeAll(() => {
  const containerEdits = { deviceNodes: [{ path: "/dev/sample", hostPath: "/dev/zero" }] };
  const spec = {
    cdiVersion: "0.5.0",
    kind: "example.com/sample",
    devices: [{ name: "one", containerEdits }],
  };
  writeFileSync(CDI_SPEC, JSON.stringify(spec));
  return () => rmSync(CDI_SPEC);
});

for (const [index, { title, engine, provider }] of transports.entries()) {
  describeConformance(title, {
    provider,
    image: BUSYBOX_IMAGE,
    otherImage: REGISTRY_IMAGE,
    pause: (name) => program(engine)(["pause", name]),
    cdiDevice: { name: "example.com/sample=one", path: "/dev/sample" },
    registry: { present: pullable(index), absent: `${REGISTRY}/conformance/absent:1` },
  });
}

// The first of each engine's is kind's own command, but for its IPv6 subnet.
const MASQUERADE = "--opt=com.docker.network.bridge.enable_ip_masquerade=true";
const NETWORK_FLAGS = {
  docker: [
    [MASQUERADE, "--opt=com.docker.network.driver.mtu=1500"],
    [],
    [MASQUERADE, "--attachable"],
    [MASQUERADE, "--opt=com.docker.network.bridge.name=br-own"],
    [MASQUERADE, "--subnet=10.253.0.0/24", "--aux-address=router=10.253.0.2"],
  ],
  podman: [
    [],
    ["--disable-dns"],
    ["--dns=192.0.2.1"],
    ["--interface-name=own0"],
    ["--subnet=10.253.0.0/24", "--route=192.0.2.0/24,10.253.0.2"],
  ],
  nerdctl: [[], ["--opt=ip-masq=false"], ["--subnet=10.253.0.0/24", "--ip-range=10.253.0.0/25"]],
};

test.for(transports)(
  "$title: only a network like kind's has default settings",
  async ({ engine, provider }) => {
    const verdicts = [];
    for (const flags of NETWORK_FLAGS[engine]) {
      await program(engine)(["network", "create", "--driver=bridge", ...flags, "judged"]);
      verdicts.push((await provider.networks.inspect("judged", {})).hasDefaultSettings);
      await provider.networks.remove("judged", {});
    }
    expect(verdicts).toEqual(NETWORK_FLAGS[engine].map((_, index) => index === 0));
  },
);

test.for([...transports.entries()])("pulls and runs name:tag@digest (%#)", async ([index, { provider }]) => {
  const accept = "application/vnd.docker.distribution.manifest.v2+json";
  const manifest = await fetch(`http://${REGISTRY}/v2/conformance/image${index}/manifests/1`, {
    headers: { accept },
  });
  // The tag counts for nothing beside a digest.
  const image = `${REGISTRY}/conformance/image${index}:other@${manifest.headers.get("docker-content-digest")}`;
  await provider.images.pull(image, {});
  expect(await provider.images.inspect(image, {})).toBeDefined();
  await provider.containers.remove(await provider.containers.create({ name: "pinned", image }, {}), {});
});
