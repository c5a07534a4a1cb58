import { parseDocument } from "yaml";
import { z } from "zod";
import { isDueForRenewal } from "../../base/certificate-age.ts";
import { decodeText } from "../../base/text.ts";
import { editThatAdds, parseAdminKubeconfig } from "./admin.ts";
import type { Edit } from "./edit.ts";

const fields = z.record(z.string(), z.unknown()).optional();
const entries = z.array(z.looseObject({ name: z.string(), cluster: fields, user: fields }));
const storedSchema = z.object({ clusters: entries, contexts: entries, users: entries });

export interface Move {
  /** The API has another port. */
  readonly hasMoved: boolean;
  /** Its former URL, if it may have another address too. */
  readonly formerServer?: string | undefined;
}

/**
 * The edit that brings a file's entries for a cluster up to date. It is `undefined` if the file has none, or if
 * their CA shows them to be of another cluster with that name.
 */
export function refreshedEntries(
  contents: Buffer,
  kubeconfigText: string,
  { hasMoved, formerServer }: Move,
): { edit: Edit; isChanged: boolean } | undefined {
  const { name } = editThatAdds(kubeconfigText);
  const admin = parseAdminKubeconfig(kubeconfigText);
  const document = parseDocument(decodeText(contents) ?? "");
  const stored = document.errors.length === 0 ? storedSchema.safeParse(document.toJS()).data : undefined;
  const [clusters, contexts, users] = [stored?.clusters, stored?.contexts, stored?.users].map((list) =>
    list?.find((entry) => entry.name === name),
  );
  const decoded = (value: unknown): Buffer => Buffer.from(typeof value === "string" ? value : "", "base64");
  if (!clusters?.cluster || !contexts || !users?.user) return undefined;
  if (!decoded(clusters.cluster["certificate-authority-data"]).equals(admin.ca)) return undefined;

  const certificate = decoded(users.user["client-certificate-data"]);
  const renews = isDueForRenewal(certificate) && !certificate.equals(admin.certificate);
  if (renews) {
    users.user["client-certificate-data"] = admin.certificate.toString("base64");
    users.user["client-key-data"] = admin.key.toString("base64");
  }
  // A server on another host, such as the internal one, is the user's choice.
  const hostOf = (server: unknown): string => String(server).replace(/:\d+$/, "");
  const moves =
    hasMoved && [admin.server, formerServer].map(hostOf).includes(hostOf(clusters.cluster["server"]));
  if (moves) clusters.cluster["server"] = admin.server;
  return {
    edit: { name, entries: { clusters, contexts, users }, keepsContext: true },
    isChanged: renews || moves,
  };
}
