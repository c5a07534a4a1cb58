import type { Cancel, Node } from "@kindred/core";
import type { Kubelet } from "./kubelet.ts";
import type { Credential } from "./reply.ts";
import { execWithSecrets } from "./run.ts";
import { base64 } from "./secrets.ts";

export interface Pull {
  readonly kubelet: Kubelet;
  /** As the user wrote it. */
  readonly reference: string;
  readonly repository: string;
  readonly credential?: Credential;
}

const IMAGES = ["ctr", "--namespace", "k8s.io", "images"];

/**
 * Pulls through the node's runtime, which alone knows its mirrors, proxies and certificates.
 * Resolves with the reason if that fails.
 */
export async function tryPull(node: Node, pull: Pull, options: Cancel): Promise<string | undefined> {
  const { kubelet, reference, repository, credential } = pull;
  const listNames = async (): Promise<string[]> =>
    (await node.run({ argv: [...IMAGES, "list", "--quiet"] }, options)).split("\n");
  const before = new Set(await listNames());
  const login = credential ? [`CRICTL_AUTH=${base64(`${credential.username}:${credential.password}`)}`] : [];
  const argv = ["crictl", "pull", reference];
  const result = await execWithSecrets(
    node,
    { argv, environment: [...kubelet.environment, ...login] },
    options,
  );
  if (result.exitCode !== 0) return reasonOf(result.stderr);

  // An image left on the node would let pods start without the provider, and so hide a broken one.
  const id = /sha256:[a-f\d]{64}/.exec(result.stdout)?.[0];
  const added = (await listNames()).filter(
    (name) =>
      !before.has(name) &&
      (name === id || name.startsWith(`${repository}:`) || name.startsWith(`${repository}@`)),
  );
  if (added.length > 0) await node.run({ argv: [...IMAGES, "remove", ...added] }, options);
  return undefined;
}

/** crictl ends with a chain of causes, most of which only repeat the image's name. */
function reasonOf(stderr: string): string {
  const line = stderr.trim().split("\n").at(-1) ?? "";
  const message = /msg="(.*)"$/.exec(line)?.[1]?.replaceAll('\\"', '"') ?? line;
  return message.replace(/^.*failed to resolve (reference "[^"]*"|image): /, "");
}
