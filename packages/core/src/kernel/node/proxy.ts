import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { proxyEnvironmentFile } from "../../plan/environment.ts";

const VARIABLES = "/etc/kindred/proxy.env";
const FOR_EVERY_SERVICE = "/usr/local/lib/systemd/system/service.d/00-kindred-proxy.conf";

/** Gives services the proxy variables that the image's entrypoint garbles. Tells whether there were any. */
export async function repairProxyVariables(
  node: Node,
  env: Readonly<Record<string, string>>,
  options: Cancel,
): Promise<boolean> {
  const content = proxyEnvironmentFile(env);
  if (content === undefined) return false;
  await node.writeFiles(
    [
      { path: VARIABLES, content, mode: 0o600 },
      { path: FOR_EVERY_SERVICE, content: `[Service]\nEnvironmentFile=-${VARIABLES}\n` },
    ],
    options,
  );
  await node.run({ argv: ["systemctl", "daemon-reload"] }, options);
  return true;
}
