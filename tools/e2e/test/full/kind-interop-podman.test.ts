import { join } from "node:path";
import { createKindred } from "@kindred/core";
import podmanProvider from "@kindred/provider-podman";
import { expect, test } from "vitest";
import { engineContents, kind, NODE_IMAGE, scratchDirectory } from "../../src/index.ts";

test("kind deletes a kindred cluster on podman, volumes and all", async () => {
  const before = await engineContents("podman");
  const kindred = createKindred({ provider: podmanProvider() });
  await kindred.create({ name: "doomed", image: NODE_IMAGE, kubeconfig: false, stopBeforeKubernetes: true });
  expect((await engineContents("podman")).containers).toContain("doomed-control-plane");

  const env = { KIND_EXPERIMENTAL_PROVIDER: "podman", KUBECONFIG: join(scratchDirectory(), "kubeconfig") };
  await kind(["delete", "cluster", "--name", "doomed"], { env });

  expect(await engineContents("podman")).toEqual(before);
});
