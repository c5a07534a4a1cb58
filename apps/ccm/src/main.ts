import { hasCode, KindredError } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";
import { exitWithCluster } from "./addon/exit-with-cluster.ts";
import { remedyOf } from "./explain.ts";
import { parseOptions } from "./options.ts";
import { createLog } from "./telemetry/log.ts";

const MOUNT_HINT = "In a container, mount its socket at /run/podman/podman.sock or /var/run/docker.sock.";

const options = parseOptions(process.argv.slice(2), process.env);
const stopping = new AbortController();
const stop = (): void => stopping.abort(new KindredError("STOPPED", "stopping"));
// Only once: a second signal ends the process at once.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, stop);

try {
  // The Kubernetes client is slow to load, and --help does not need it.
  const { run } = await import("./manager/run.ts");
  const hooks = options.controlSocket === undefined ? {} : exitWithCluster(options.controlSocket, stop);
  await run({ ...options, ...hooks }, createLog(options), stopping.signal);
} catch (error) {
  if (!stopping.signal.aborted) {
    process.stderr.write(
      [`ERROR: ${messageOf(error)}`, remedyOf(error), ""].filter((line) => line !== undefined).join("\n"),
    );
    if (hasCode(error, "ENGINE_UNAVAILABLE")) process.stderr.write(`${MOUNT_HINT}\n`);
    process.exitCode = 1;
  }
}
process.exit();
