import * as z from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { poll, withDeadline } from "../../base/wait.ts";
import type { Node } from "../../contract/cluster.ts";

const PKI = "/etc/kubernetes/pki/etcd";
const REMOVAL_TIMEOUT_MS = 60_000;

const memberList = z.object({
  members: z.array(z.object({ ID: z.string(), name: z.string().optional(), peerURLs: z.array(z.string()) })),
});

/** Takes a node's member, if it has one, out of etcd. It asks another node, so this one may be dead. */
export async function removeEtcdMember(
  through: Node,
  leaving: Pick<Node, "name"> & Partial<Pick<Node, "network">>,
  options: Cancel,
): Promise<void> {
  const hosts = [leaving.network?.ipv4, `[${leaving.network?.ipv6 ?? ""}]`];
  let refusal = "it did not answer";
  const attempt = async (signal: AbortSignal): Promise<boolean> => {
    const { members } = memberList.parse(await call(through, "list", {}, { signal }));
    // A member that was added and never ran has no name yet.
    const member = members.find(({ name, peerURLs }) =>
      name ? name === leaving.name : peerURLs.some((url) => hosts.includes(new URL(url).hostname)),
    );
    if (member) await call(through, "remove", { ID: member.ID }, { signal });
    return true;
  };
  // etcd refuses changes for some seconds after any member has connected.
  const unlessRefused = (signal: AbortSignal): Promise<boolean> =>
    attempt(signal).catch((error: unknown) => {
      if (!hasCode(error, "COMMAND_FAILED")) throw error;
      refusal = messageOf(error).split("Command Output:\n").at(-1) ?? refusal;
      return false;
    });
  await withDeadline((signal) => poll(() => unlessRefused(signal), { signal, intervalMs: 500 }), {
    signal: options.signal,
    timeoutMs: REMOVAL_TIMEOUT_MS,
    expired: () =>
      new KindredError("ETCD_REFUSED", `etcd would not give up the member "${leaving.name}": ${refusal}`, {
        remedy: "Make sure that the other control planes are running and healthy, then try again.",
      }),
  });
}

/** Through etcd's JSON gateway, since nodes have curl but no etcdctl. */
async function call(node: Node, method: string, body: object, options: Cancel): Promise<unknown> {
  const argv = [
    ...["curl", "--silent", "--show-error", "--fail", "--max-time", "10", "--noproxy", "*"],
    ...["--cacert", `${PKI}/ca.crt`, "--cert", `${PKI}/healthcheck-client.crt`],
    ...["--key", `${PKI}/healthcheck-client.key`, "--data", JSON.stringify(body)],
    `https://localhost:2379/v3/cluster/member/${method}`,
  ];
  return JSON.parse(await node.run({ argv }, options));
}
