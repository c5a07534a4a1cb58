import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { LoadImagesOptions, LoadOptions } from "../../../contract/operations.ts";
import type { Bytes } from "../../../contract/provider/index.ts";
import type { Scope } from "../../context/context.ts";
import { runPlan } from "../../run/plan.ts";
import { findImages } from "../../images/engine-images.ts";
import { requireReadable, sendArchive } from "../../images/send-archive.ts";
import { sendImages } from "../../images/send-images.ts";
import { chooseProvider } from "../../plugins/providers.ts";
import { findTargets } from "./targets.ts";

export function loadImages(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadImagesOptions & { readonly references: readonly string[] },
): Promise<void> {
  const { from, references } = options;
  return runPlan({ command: "load", scope, cluster, options }, async (call) => {
    const { provider, signal, emit } = call;
    const engine =
      typeof from === "string"
        ? await chooseProvider({ name: from, env: scope.env, signal, onEvent: emit })
        : (from ?? provider);
    const nodes = await findTargets(cluster, { ...options, signal: call.signal }).catch(
      async (error: unknown) => {
        // As in kind, a wrong image is named before a wrong cluster.
        await findImages(engine, references, { signal });
        throw error;
      },
    );
    return {
      steps: [{ id: "load", run: (context) => sendImages(nodes, { engine, references }, context) }],
    };
  });
}

export async function loadImageArchive(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadOptions & { readonly archive: string | Uint8Array | Bytes },
): Promise<void> {
  const { archive } = options;
  if (typeof archive === "string") await requireReadable(archive);
  await runPlan({ command: "load", scope, cluster, options }, async (call) => {
    const nodes = await findTargets(cluster, { ...options, signal: call.signal });
    return {
      steps: [{ id: "load", run: (context) => sendArchive(nodes, archive, context) }],
    };
  });
}
