import { KindredError, type BindMount, type ContainerSpec } from "@kindred/core/provider";

/** Refuses what an engine would misread, in the same way on every transport. */
export function checkSpec(spec: ContainerSpec): void {
  for (const [name, value] of Object.entries(spec.env ?? {})) {
    if (!/^[^\s=#*\0]+$/.test(name)) {
      throw new KindredError("ENGINE_ERROR", `${JSON.stringify(name)} cannot name an environment variable`);
    }
    if (/[\r\n\0]/.test(value)) {
      throw new KindredError("ENGINE_ERROR", `The value of ${name} holds a line break or a NUL`, {
        remedy: "Give the variable a value of one line.",
      });
    }
  }
  for (const mount of spec.mounts ?? []) {
    const source = mount.type === "bind" ? mount.source : "";
    const withColon = [source, mount.target].find((path) => path.replace(/^[a-z]:[\\/]/i, "").includes(":"));
    if (withColon !== undefined) {
      throw new KindredError(
        "ENGINE_ERROR",
        `Cannot mount "${withColon}": the engine splits paths at colons`,
        {
          remedy: "Use a path without a colon. On the host, a symbolic link will do.",
        },
      );
    }
  }
}

function bindOptions(mount: BindMount): string[] {
  return [mount.readOnly && "ro", mount.selinuxRelabel && "Z", mount.propagation].filter(
    (option) => typeof option === "string",
  );
}

/** The `source:target:options` form, with which the engine creates a missing source. */
export function bindText(mount: BindMount): string {
  return [mount.source, mount.target, bindOptions(mount).join(",")].filter(Boolean).join(":");
}

export function pairs(record: Readonly<Record<string, string>> = {}): string[] {
  return Object.entries(record).map(([key, value]) => `${key}=${value}`);
}
