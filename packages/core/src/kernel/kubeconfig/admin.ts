import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { KindredError } from "../../base/errors.ts";
import { contextName } from "../../contract/names.ts";
import type { Edit } from "./edit.ts";

/** YAML 1.1 and unindented lists, as kubectl reads and writes them. */
export const KUBECTL_STYLE = { version: "1.1", indentSeq: false, lineWidth: 0 } as const;

const name = z.string();
const adminSchema = z.looseObject({
  clusters: z.tuple([
    z.object({
      cluster: z.looseObject({ "certificate-authority-data": z.string(), server: z.string() }),
      name,
    }),
  ]),
  contexts: z.tuple([z.object({ context: z.looseObject({}), name })]),
  users: z.tuple([
    z.object({
      name,
      user: z.looseObject({ "client-certificate-data": z.string(), "client-key-data": z.string() }),
    }),
  ]),
});

export interface AdminCredentials {
  readonly server: string;
  readonly ca: Buffer;
  readonly certificate: Buffer;
  readonly key: Buffer;
}

/** Reads kubeadm's `admin.conf`, renamed or not. */
export function parseAdminKubeconfig(text: string): AdminCredentials {
  const { clusters, users } = parseAdmin(text);
  const [{ cluster }] = clusters;
  const [{ user }] = users;
  return {
    server: cluster.server,
    ca: Buffer.from(cluster["certificate-authority-data"], "base64"),
    certificate: Buffer.from(user["client-certificate-data"], "base64"),
    key: Buffer.from(user["client-key-data"], "base64"),
  };
}

/** Names the entries and the current context after the cluster, and optionally changes the server. */
export function renameKubeconfig(
  adminText: string,
  options: {
    readonly cluster: string;
    readonly server?: string | undefined;
    readonly serverName?: string | undefined;
  },
): string {
  const { clusters, contexts, users } = parseAdmin(adminText);
  const [{ cluster }] = clusters;
  const name = contextName(options.cluster);
  const renamed = {
    apiVersion: "v1",
    clusters: [
      {
        cluster: {
          ...cluster,
          server: options.server ?? cluster.server,
          ...(options.serverName && { "tls-server-name": options.serverName }),
        },
        name,
      },
    ],
    contexts: [{ context: { ...contexts[0].context, cluster: name, user: name }, name }],
    "current-context": name,
    kind: "Config",
    users: [{ name, user: users[0].user }],
  };
  return stringify(renamed, KUBECTL_STYLE);
}

/** The edit that merges a renamed kubeconfig into another. */
export function editThatAdds(kubeconfigText: string): Edit {
  const { clusters, contexts, users } = parseAdmin(kubeconfigText);
  return {
    name: contexts[0].name,
    entries: { clusters: clusters[0], contexts: contexts[0], users: users[0] },
  };
}

function parseAdmin(text: string): z.infer<typeof adminSchema> {
  const document = parseDocument(text);
  const admin = document.errors.length === 0 ? adminSchema.safeParse(document.toJS()).data : undefined;
  if (admin) return admin;
  throw new KindredError(
    "KUBECONFIG_INVALID",
    "The cluster's admin.conf does not hold exactly one cluster, context and user with inline certificates",
    { remedy: "Restore /etc/kubernetes/admin.conf on the control plane, or create the cluster again." },
  );
}
