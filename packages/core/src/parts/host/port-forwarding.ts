// An engine in a virtual machine relies on a forwarder, which opens its published ports on this machine.
// Some forwarders, such as Lima's, follow the engine seconds late, and never report that a port is taken.
import { release } from "node:os";
import type { EngineInfo } from "../../contract/provider/index.ts";

/** Whether the engine's ports reach this machine through a forwarder. */
export function forwardsPorts({ capabilities, kernel }: EngineInfo): boolean {
  if (!capabilities.publishesLocally || kernel === undefined) return false;
  return process.platform !== "linux" || kernel !== release();
}

/** Whether host ports below 1024 are by default closed to whoever opens them for the engine. */
export function closesLowPorts(engine: EngineInfo, address = "127.0.0.1"): boolean {
  if (engine.rootless) return true;
  // Windows has no such rule, and macOS lets anyone listen on all addresses at once.
  if (process.platform === "win32") return false;
  if (process.platform === "darwin" && ["0.0.0.0", "::"].includes(address)) return false;
  return forwardsPorts(engine) && process.getuid?.() !== 0;
}
