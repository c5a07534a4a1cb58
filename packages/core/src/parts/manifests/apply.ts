import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import { sleep } from "../../base/steps/wait.ts";
import type { KubernetesApi, KubernetesObject } from "../../contract/cluster.ts";
import { Applier } from "../kubernetes/apply.ts";
import type { Manifests } from "./read.ts";

const PATIENCE_MS = 180_000;
const RETRY_MS = 250;
/** A webhook whose pod is still starting, a ServiceAccount that is yet to be made, or etcd between leaders. */
const PASSING = /failed calling webhook|serviceaccount "default" not found|etcdserver:|status (429|503)/;

export async function applyManifests(
  api: KubernetesApi,
  manifests: Manifests,
  { signal, progress }: StepContext,
): Promise<void> {
  async function around(object: KubernetesObject, work: () => Promise<unknown>): Promise<unknown> {
    const subject = `${object.kind} "${object.metadata.name}"`;
    for (const deadline = performance.now() + PATIENCE_MS; ;) {
      try {
        return await work();
      } catch (cause) {
        if (!hasCode(cause, "API_ERROR", "NOT_FOUND", "CONFLICT")) throw cause;
        if (PASSING.test(cause.message) && performance.now() < deadline) {
          progress(`waiting until the cluster takes ${subject}`);
          await sleep(RETRY_MS, { signal });
          continue;
        }
        const reason = messageOf(cause).replace(/^PATCH \S+ failed with status \d+: /, "");
        throw new KindredError(
          "MANIFEST_REFUSED",
          `${manifests.get(object) ?? ""}: ${subject} was refused: ${reason}`,
          {
            remedy: cause.remedy ?? "Correct it, or add the manifest that defines its kind or its namespace.",
            cause,
          },
        );
      }
    }
  }
  await new Applier(api.request.bind(api)).apply([...manifests.keys()], { signal, around });
}
