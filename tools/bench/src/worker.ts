// Runs one scenario inside the lab. Usage: worker SCENARIO RUNS
import { fromLab, run } from "./measure/programs.ts";
import { scenarioNamed } from "./options.ts";
import type { Message, Versions } from "./results/report.ts";
import { createSession, messageOf } from "./scenario.ts";

function send(message: Message): void {
  console.log(JSON.stringify(message));
}

async function versions(): Promise<Versions> {
  const line = async (...argv: [string, ...string[]]): Promise<string> => (await run(argv)).stdout.trim();
  return {
    // First, since it refuses to go on outside the lab: scenarios delete clusters, networks and images.
    image: fromLab("LAB_NODE_IMAGE"),
    kindred: await line("kindred", "version", "-q"),
    kind: await line("kind", "version", "-q"),
    docker: await line("docker", "version", "--format", "{{.Server.Version}}"),
    podman: (await line("podman", "--version")).replace("podman version ", ""),
    node: process.versions.node,
  };
}

const [name = "", runs] = process.argv.slice(2);
// The lab passes it in, and it would steer only one of the two tools.
delete process.env.KINDRED_PROVIDER;
try {
  send({ type: "versions", versions: await versions() });
  const session = createSession(Number(runs), (series, sample) => send({ type: "sample", series, sample }));
  await scenarioNamed(name).run(session);
} catch (error) {
  send({ type: "abandoned", error: messageOf(error) });
}
