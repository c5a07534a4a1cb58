import { isAbsolute, posix, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { quote } from "../../base/wording.ts";
import type { ExtraMount } from "../../contract/config.ts";
import type { MountFields } from "./cluster-fields.ts";

/** Engines take an exact repetition as one mount, and refuse two different ones at one path. */
export function resolveMounts(list: readonly MountFields[]): ExtraMount[] {
  const mounts = new Map<string, ExtraMount>();
  for (const fields of list) {
    const mount = resolveMount(fields);
    if (!mount.containerPath.startsWith("/")) continue;
    const target = posix.resolve(mount.containerPath);
    const earlier = mounts.get(target);
    if (earlier === undefined) mounts.set(target, mount);
    else if (!isDeepStrictEqual(earlier, mount)) {
      fields.place.at("containerPath").error(`${quote(target)} already has a mount in this node; keep one`);
    }
  }
  return [...mounts.values()];
}

function resolveMount({ place, hostPath = "", containerPath = "", ...options }: MountFields): ExtraMount {
  if (!place.at("containerPath").given) {
    place.error(`it needs a "containerPath"`);
  } else if (containerPath !== "" && !containerPath.startsWith("/")) {
    place
      .at("containerPath")
      .error(`it must be absolute; did you mean ${quote(posix.resolve("/", containerPath))}?`);
  }
  if (hostPath === "") place.warn(`it has no "hostPath", so the working directory is mounted`);
  if (/^~|\$[{(a-z]/i.test(hostPath)) {
    place
      .at("hostPath")
      .warn(`"~" and variables are not expanded, so ${quote(hostPath)} is taken as it stands`);
  }
  return {
    hostPath: isAbsolute(hostPath) ? hostPath : resolve(hostPath),
    containerPath,
    readOnly: options.readOnly ?? false,
    selinuxRelabel: options.selinuxRelabel ?? false,
    propagation: options.propagation ?? "None",
  };
}
