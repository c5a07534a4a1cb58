// While a restore is under way, the containers of the cluster that it replaces are kept, stopped, under other
// names. Labels cannot change, so listings by label still find them.
import type { Cancel } from "../../base/cancel.ts";
import { CLUSTER_LABEL, OWNER_LABEL, SET_ASIDE_SUFFIX } from "../../contract/names.ts";
import type { ContainerSummary, Provider } from "../../contract/provider/index.ts";

type Named = Pick<ContainerSummary, "name">;

export function isSetAside({ name }: Named): boolean {
  return name.endsWith(SET_ASIDE_SUFFIX);
}

export function setAsideName({ name }: Named): string {
  return name + SET_ASIDE_SUFFIX;
}

export function originalName(container: Named): string {
  return isSetAside(container) ? container.name.slice(0, -SET_ASIDE_SUFFIX.length) : container.name;
}

/** If a kill has left a cluster no other containers, it must still be found by those that are set aside. */
export function withoutSetAside<T extends Named>(containers: readonly T[]): T[] {
  return containers.every(isSetAside) ? [...containers] : containers.filter((each) => !isSetAside(each));
}

/** A cluster's nodes and helpers that are set aside. */
export async function listSetAside(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<ContainerSummary[]> {
  const containers = await provider.containers.list({}, options);
  return containers.filter(
    (each) => isSetAside(each) && (each.labels[OWNER_LABEL] ?? each.labels[CLUSTER_LABEL]) === cluster,
  );
}
