import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { fakeProvider } from "../../../provider-kit/src/testing/index.ts";
import { createKindred } from "../../src/index.ts";
import { stubApiServer } from "./api-server.ts";
import { isKnownCommand } from "./known-commands.ts";
import { bootNode, IMAGE, nodeImage, nodePrograms } from "./nodes.ts";

export const NODE = "dev-control-plane";
export const WITH_ADDON = { extensions: { sample: true } };

export function addonWith(hooks) {
  return { key: "sample", schema: z.literal(true), ...hooks };
}

/** What a promise rejects with, or `undefined`. */
export function failureOf(promise) {
  return promise.then(
    () => undefined,
    (error) => error,
  );
}

/** The provider, with `around(name, args, proceed)` in front of each call. Streams are passed as they are. */
export function intercepted(provider, around) {
  const wrap = (group) =>
    Object.fromEntries(
      Object.entries(provider[group]).map(([name, call]) => [
        name,
        (...args) => around(`${group}.${name}`, args, () => call(...args)),
      ]),
    );
  return {
    ...provider,
    ...Object.fromEntries(
      ["containers", "networks", "volumes", "images"].map((group) => [group, wrap(group)]),
    ),
  };
}

/** A fake engine and a stub API server, on which whole operations run. Its cluster is named "dev". */
export async function world({
  addons = [],
  version = "v1.34.0",
  info = {},
  capabilities = {},
  images = [],
} = {}) {
  const api = await stubApiServer();
  const etcdMembers = new Set();
  const home = mkdtempSync(join(tmpdir(), "kindred-world-"));
  // The logs of a failure go to the temporary directory.
  vi.stubEnv("TMPDIR", home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });

  const self = { api, etcdMembers, boots: true, commands: [], events: [], beforeExec: () => undefined };
  const fake = fakeProvider({
    info: {
      capabilities: {
        copiesWhileStopped: true,
        fixedAddresses: true,
        picksHostPorts: true,
        publishesLocally: false,
        ...capabilities,
      },
      ...info,
    },
    images: [nodeImage(version), "docker.io/library/haproxy:3.0-alpine", ...images],
    logs(container) {
      bootNode(container);
      return [self.boots ? "Reached target Multi-User System." : "Starting..."];
    },
    exec: nodePrograms(api, etcdMembers),
  });
  // An optional step passes over a failed command, so a refusal also fails the test.
  self.refused = [];
  onTestFinished(() => expect(self.refused, "commands that known-commands.ts lacks").toEqual([]));
  const exec = async (id, command, options) => {
    const [container] = await fake.containers.inspect([id], options);
    const text = command.argv.join(" ");
    self.commands.push(`${container?.name}: ${text}`);
    await self.beforeExec(text, container?.name, options);
    if (!isKnownCommand(command.argv)) {
      self.refused.push(text);
      return { exitCode: 127, stdout: "", stderr: "unknown command" };
    }
    // The fake answers once a command's input has ended, and a snapshot's pause must speak before that.
    if (text.includes("echo paused")) command.stdout.write("paused\n");
    // Nor could it serve a multiplexer, so that ends at once and each command gets an exec of its own.
    if (text.includes("echo listening")) return { exitCode: 1, stdout: "", stderr: "" };
    return fake.containers.exec(id, command, options);
  };
  const provider = { ...fake, containers: { ...fake.containers, exec } };
  const env = { HOME: home, KUBECONFIG: join(home, "kubeconfig") };
  const onEvent = (event) => self.events.push(event);

  /** The library over this engine, or over a wrapper of it. */
  function libraryOver(engine) {
    const kindred = createKindred({ provider: engine, addons, env });
    return {
      kindred,
      cluster: kindred.cluster("dev"),
      // The API port is the stub's, so that nothing else is dialled.
      create: ({ cluster = {}, ...options } = {}) =>
        kindred.create({
          name: "dev",
          image: IMAGE,
          config: { object: { ...cluster, networking: { apiServerPort: api.port, ...cluster.networking } } },
          onEvent,
          ...options,
        }),
      restore: (options) => kindred.create({ fromSnapshot: "saved", onEvent, ...options }),
    };
  }

  return Object.assign(self, libraryOver(provider), {
    provider,
    env,
    onEvent,
    libraryOver,
    containers: async () => (await fake.containers.list({}, {})).map(({ name }) => name).sort(),
    nodeObjects: () =>
      [...api.objects.keys()].flatMap((path) => path.split("/api/v1/nodes/")[1] ?? []).sort(),
    kubeconfig: () => (existsSync(env.KUBECONFIG) ? readFileSync(env.KUBECONFIG, "utf8") : ""),
    said: () => self.events.flatMap(({ message }) => message ?? []).join("\n"),
    ran: (pattern) => self.commands.filter((command) => pattern.test(command)),
  });
}

/** A world that holds the snapshot "saved", and no cluster. */
export async function worldWithSnapshot(options) {
  const made = await world();
  const cluster = await made.create(options);
  await cluster.snapshot("saved");
  await cluster.delete();
  made.events.length = made.commands.length = 0;
  return made;
}
