// A node's former container is kept, under another name, until its successor is complete. Removing it first would not
// do, since nerdctl removes a container's volume even while another container mounts that.
import { KindredError } from "../../base/errors.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { notesAmong } from "../cluster/notes.ts";
import { listSetAside, originalName, setAsideName } from "../cluster/set-aside.ts";
import type { Context } from "../context/context.ts";
import { discardNote } from "../provision/teardown.ts";

export function requireRenaming(provider: Provider): void {
  if (provider.containers.rename) return;
  const message = `${provider.name} cannot rename containers, so a node could not come back if remaking it failed`;
  throw new KindredError("UNSUPPORTED", message, { remedy: "Upgrade the provider." });
}

export async function setFormerAside({ provider }: Context, former: ContainerSummary): Promise<void> {
  // Not cancellable, or the name could change after the undo has looked.
  await provider.containers.rename?.(former.id, setAsideName(former), {});
}

/** Removes each former container that has a complete successor, and gives any other its name again. */
export async function settleFormerNodes({ provider, cluster }: Context): Promise<void> {
  const { containers, volumes } = provider;
  for (const former of await listSetAside(provider, cluster.name, {})) {
    const notes = notesAmong(await volumes.list({ [OWNER_LABEL]: cluster.name }, {}));
    const [successor] = await containers.inspect([originalName(former)], {});
    // A restore sets containers aside too, but those that take their places are its own.
    if (successor && successor.labels[CALL_LABEL] !== former.labels[CALL_LABEL]) continue;
    if (notes.some(({ replaces }) => replaces === former.id)) {
      await containers.remove(former.id, {});
      for (const note of notes) if (note.id === former.id) await discardNote(provider, note, {});
    } else {
      if (successor) await containers.remove(successor.id, {});
      await containers.rename?.(former.id, originalName(former), {});
    }
  }
}
