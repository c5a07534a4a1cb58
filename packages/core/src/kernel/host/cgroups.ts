import type { Check } from "../../contract/operations.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { verdictsOf } from "./checks.ts";

/** A node's entrypoint exits in a user namespace that lacks any of these. */
const ROOTLESS_CONTROLLERS = ["cpu", "memory", "pids"];

const ENABLE_V2 =
  "Boot the engine's machine with cgroup v2 (under systemd, the kernel option systemd.unified_cgroup_hierarchy=1)";

export function checkCgroups(engine: EngineInfo): Check {
  const { ok, skipped, warning, failed } = verdictsOf("cgroups");
  if (engine.cgroupVersion === 1) {
    if (!engine.rootless)
      return warning("The engine uses cgroup v1, which Kubernetes has deprecated", `${ENABLE_V2}.`);
    const message = "A rootless engine needs cgroup v2 to run nodes, and this one has cgroup v1";
    return failed(message, `${ENABLE_V2}, or use a rootful engine.`);
  }
  if (!engine.rootless) return ok("cgroup v2");

  const controllers = engine.cgroupControllers;
  if (controllers === undefined) return skipped("The rootless engine does not report its cgroup controllers");
  const missing = ROOTLESS_CONTROLLERS.filter((controller) => !controllers.includes(controller));
  if (missing.length === 0) return ok("cgroup v2, with cpu, memory and pids delegated");
  const names = `${new Intl.ListFormat("en").format(missing)} cgroup controller${missing.length > 1 ? "s" : ""}`;
  return failed(
    `The rootless engine cannot use the ${names}, which nodes need`,
    delegationRemedy(engine, missing),
  );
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
