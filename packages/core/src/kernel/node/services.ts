// A node's systemd services: their logs, their restarts and their environment.
import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { proxyEnvironmentFile } from "../../plan/environment.ts";

const ERROR_LINE =
  /^[EF]\d{4} |^(error|containerd|panic):|level=(fatal|error)|"level":"(fatal|error|panic)"/i;
const LINES_QUOTED = 3;
const LINE_WIDTH = 700;

/** The lines of a program's log that most likely say why it stopped, indented for quoting. */
export function lastErrors(log: string): string {
  const lines = log.split("\n").filter((line) => line.trim() !== "");
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  // A program that is restarted repeats itself, with only the time and process ID changed.
  const distinct = new Map(
    (errors.length > 0 ? errors : lines).map((line) => [
      line.replace(/^\w\d{4} \S+ +\d+ |^time="[^"]*" /, ""),
      0,
    ]),
  );
  return [...distinct.keys()]
    .slice(-LINES_QUOTED)
    .map((line) => `  ${line.slice(0, LINE_WIDTH)}`)
    .join("\n");
}

export async function serviceLog(node: Node, unit: string, options: Cancel): Promise<string> {
  const argv = ["journalctl", "--unit", unit, "--lines", "300", "--output", "cat", "--no-pager"];
  return (await node.exec({ argv }, options)).stdout;
}

export async function serviceErrors(node: Node, unit: string, options: Cancel): Promise<string> {
  return lastErrors(await serviceLog(node, unit, options));
}

/** How often systemd has had to restart each of the units. */
export async function restartCounts(
  node: Node,
  units: readonly string[],
  options: Cancel,
): Promise<number[]> {
  const argv = ["systemctl", "show", "--property", "NRestarts", "--value", ...units];
  return (await node.exec({ argv }, options)).stdout.trim().split(/\s+/).map(Number);
}

const VARIABLES = "/etc/kindred/proxy.env";
const FOR_EVERY_SERVICE = "/usr/local/lib/systemd/system/service.d/00-kindred-proxy.conf";
export const PROXY_FILES = [VARIABLES, FOR_EVERY_SERVICE];

/** Gives services the proxy variables that the image's entrypoint garbles. Tells whether there were any. */
export async function repairProxyVariables(
  node: Node,
  env: Readonly<Record<string, string>>,
  options: Cancel,
): Promise<boolean> {
  const content = proxyEnvironmentFile(env);
  if (content === undefined) return false;
  await node.writeFiles(
    [
      { path: VARIABLES, content, mode: 0o600 },
      { path: FOR_EVERY_SERVICE, content: `[Service]\nEnvironmentFile=-${VARIABLES}\n` },
    ],
    options,
  );
  await node.run({ argv: ["systemctl", "daemon-reload"] }, options);
  return true;
}
