import type { Check } from "../../contract/operations.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";

/** A node's entrypoint exits in a user namespace that lacks any of these. */
const ROOTLESS_CONTROLLERS = ["cpu", "memory", "pids"];

const ENABLE_V2 = "Boot the engine's machine with cgroup v2";
const V2_KERNEL_OPTION = "the kernel option systemd.unified_cgroup_hierarchy=1";

export function checkCgroups(engine: EngineInfo): Check {
  const id = "cgroups";
  if (engine.cgroupVersion === 1) {
    return engine.rootless
      ? {
          id,
          status: "failed",
          message: "A rootless engine needs cgroup v2 to run nodes, and this one has cgroup v1",
          remedy: `${ENABLE_V2} (under systemd, ${V2_KERNEL_OPTION}), or use a rootful engine.`,
        }
      : {
          id,
          status: "warning",
          message: "The engine uses cgroup v1, which Kubernetes has deprecated",
          remedy: `${ENABLE_V2} (under systemd, ${V2_KERNEL_OPTION}).`,
        };
  }
  if (!engine.rootless) return { id, status: "ok", message: "cgroup v2" };

  const controllers = engine.cgroupControllers;
  if (controllers === undefined) {
    return { id, status: "skipped", message: "The rootless engine does not report its cgroup controllers" };
  }
  const missing = ROOTLESS_CONTROLLERS.filter((controller) => !controllers.includes(controller));
  if (missing.length === 0) {
    return { id, status: "ok", message: "cgroup v2, with cpu, memory and pids delegated" };
  }
  const names = `${new Intl.ListFormat("en").format(missing)} cgroup controller${missing.length > 1 ? "s" : ""}`;
  return {
    id,
    status: "failed",
    message: `The rootless engine cannot use the ${names}, which nodes need`,
    remedy: delegationRemedy(engine, missing),
  };
}

function delegationRemedy(engine: EngineInfo, missing: readonly string[]): string {
  if (engine.cgroupManager === "systemd") {
    return [
      'Put "Delegate=yes" under [Service] in /etc/systemd/system/user@.service.d/delegate.conf, run',
      '"sudo systemctl daemon-reload", and log in again. If that is already set, this shell is in a cgroup',
      'that it does not cover: put "systemd-run --scope --user -p Delegate=yes" in front of the command.',
    ].join(" ");
  }
  const enable = missing.map((controller) => `+${controller}`).join(" ");
  return [
    `Start the engine in a cgroup that your user owns, and as root write "${enable}" to`,
    "cgroup.subtree_control in each cgroup above it. Or use a rootful engine.",
  ].join(" ");
}
