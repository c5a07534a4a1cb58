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

for (const [index, { title, engine, provider }] of transports.entries()) {
  describeConformance(title, {
    provider,
    image: BUSYBOX_IMAGE,
    otherImage: REGISTRY_IMAGE,
    pause: (name) => program(engine)(["pause", name]),
    registry: { present: pullable(index), absent: `${REGISTRY}/conformance/absent:1` },
  });
}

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
