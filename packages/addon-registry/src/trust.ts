import { createHash } from "node:crypto";
import type { AddonContext } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { checkFormat, TRUST_LABEL } from "./labels.ts";
import type { ServerSpec } from "./launch.ts";
import type { Cache } from "./servers.ts";
import type { Settings } from "./settings.ts";

type Context = AddonContext<Settings>;

/** The registry reads this directory beside the image's own bundle. Its supervisor waits for it to appear. */
const DIRECTORY = "/tmp/certificates";
const DELIVER = '[ -d "$0" ] || { mkdir "$0.$$" && cat >"$0.$$/all.pem" && mv "$0.$$" "$0"; }';

/** What a cache's container needs in order to trust the cluster's certificates. One that does not is removed. */
export async function prepareTrust(
  { provider, signal, certificates }: Context,
  { name }: Cache,
): Promise<Pick<ServerSpec, "env" | "labels">> {
  if (!certificates) return {};
  const digest = createHash("sha256").update(certificates.join("")).digest("hex");
  const [existing] = await provider.containers.inspect([name], { signal });
  if (existing && existing.labels[TRUST_LABEL] !== digest) {
    checkFormat("container", name, existing.labels);
    // All of value is in its volume.
    await provider.containers.remove(existing.id, { signal });
  }
  return { env: { SSL_CERT_DIR: DIRECTORY }, labels: { [TRUST_LABEL]: digest } };
}

/** By a command, since a variable could not hold a whole bundle, and not every engine copies before a start. */
export async function deliverTrust(
  { provider, signal, certificates }: Context,
  { name }: Cache,
): Promise<void> {
  if (!certificates) return;
  const command = { argv: ["sh", "-c", DELIVER, DIRECTORY], stdin: certificates.join("") };
  await provider.containers.exec(name, command, { signal }).catch(ignoring("NOT_RUNNING"));
}
