// ReadWriteMany claims that no volume will ever be made for.
import type { Check } from "../../../contract/operations.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { getObject } from "../../../kernel/kubernetes/objects.ts";
import { firstPage, type Named, type Subject } from "./subject.ts";
import { note, theseHave, turnOn } from "./wording.ts";

const SHARED_CLASS = "shared";
const LOCAL_PATH = "rancher.io/local-path";
const LOCAL_PATH_CONFIG = {
  resource: "configmaps",
  namespace: "local-path-storage",
  name: "local-path-config",
} as const;

/** A claim or a volume. */
interface Storage extends Named {
  readonly spec: {
    readonly accessModes?: readonly string[];
    readonly storageClassName?: string;
    readonly volumeName?: string;
  };
  readonly status?: { readonly phase?: string };
}

interface StorageClass extends Named {
  readonly provisioner: string;
}

export async function claimNotes(context: Context, subject: Subject): Promise<Check[]> {
  const claims = await firstPage<Storage>(subject, "/api/v1/persistentvolumeclaims", context);
  const waiting = claims.filter((claim) => isForMany(claim, "Pending") && !claim.spec.volumeName);
  if (waiting.length === 0) return [];
  const [classes, volumes, config] = await Promise.all([
    firstPage<StorageClass>(subject, "/apis/storage.k8s.io/v1/storageclasses", context),
    firstPage<Storage>(subject, "/api/v1/persistentvolumes", context),
    getObject(subject.api, LOCAL_PATH_CONFIG, context),
  ]);
  const provisioners = new Map(classes.map(({ metadata, provisioner }) => [metadata.name, provisioner]));
  // The user can give the node image's provisioner a folder that all nodes mount, or make a volume by hand.
  const localPathShares = /"sharedFileSystemPath"\s*:\s*"[^"]/.test(config?.data?.["config.json"] ?? "");
  const byHand = volumes.filter((volume) => isForMany(volume, "Available")).map(classOf);
  const hasShared = provisioners.has(SHARED_CLASS);
  const unserved = waiting.filter((claim) => !byHand.includes(classOf(claim)));
  const local = localPathShares
    ? []
    : unserved.filter((claim) => provisioners.get(classOf(claim)) === LOCAL_PATH);
  const early = hasShared ? [] : unserved.filter((claim) => classOf(claim) === SHARED_CLASS);

  const addClass = hasShared ? [] : [turnOn(context, subject, "--shared-storage")];
  const claimAgain = `Delete each claim, and create it again with \`storageClassName: ${SHARED_CLASS}\`.`;
  const about = (stuck: readonly Storage[], reason: string, remedy: readonly string[]): Check[] =>
    stuck.length === 0
      ? []
      : [
          note(
            "claims",
            `${theseHave(stuck, "ReadWriteMany claim")} no volume, as ${reason}`,
            remedy.join("\n"),
          ),
        ];
  return [
    ...about(local, "local volumes serve only one node", [...addClass, claimAgain]),
    ...about(early, `the cluster has no StorageClass "${SHARED_CLASS}"`, addClass),
  ];
}

function isForMany({ spec, status }: Storage, phase: string): boolean {
  return status?.phase === phase && (spec.accessModes?.includes("ReadWriteMany") ?? false);
}

function classOf({ spec }: Storage): string {
  return spec.storageClassName ?? "";
}
