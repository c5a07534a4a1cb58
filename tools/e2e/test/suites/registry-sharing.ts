import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import registry, { deleteRegistry } from "@kindred/addon-registry";
import type { AddonContext, KindredEvent, PrepareContext, Provider } from "@kindred/core";
import { CLUSTER_LABEL } from "@kindred/core/internal";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BUSYBOX_IMAGE, engineContents, eventually, program } from "../../src/index.ts";
import { askRegistry, freePort, pushBackend, startPlainRegistry } from "../../src/registries.ts";

const LOGIN = { username: "dev", password: "first" };
const addon = registry();

/** How creates share a registry. It runs the addon's part of a create on a real engine, and boots no nodes. */
export function describeRegistrySharing(provider: Provider) {
  const engine = program(provider.name);
  const suffix = randomBytes(3).toString("hex");
  const [network, otherNetwork] = [`sharing-a-${suffix}`, `sharing-b-${suffix}`];

  async function create(input: object, { on = network, name = "mine" } = {}) {
    const result = await addon.schema["~standard"].validate(input);
    if (result.issues) throw new Error(JSON.stringify(result.issues));
    const events: KindredEvent[] = [];
    const undos: (() => Promise<void>)[] = [];
    const undo = async () => {
      for (const action of undos.reverse()) await action();
    };
    const context = {
      settings: result.value,
      provider,
      network: on,
      cluster: { name },
      config: { nodes: [], containerdConfigPatches: [], containerdConfigPatchesJSON6902: [] },
      engine: await provider.info({}),
      proxyEnv: {},
      signal: new AbortController().signal,
      emit: (event: KindredEvent) => events.push(event),
      onUndo: (action: () => Promise<void>) => undos.push(action),
    } as unknown as AddonContext<unknown> & PrepareContext<unknown>;
    try {
      const files = (await addon.prepare?.(context)) ?? [];
      await addon.steps?.[0]?.run(context);
      return { files, events, undo };
    } catch (error) {
      await undo();
      throw error;
    }
  }

  async function newPort() {
    const port = await freePort();
    onTestFinished(async () => void (await deleteRegistry(provider, { port })));
    return port;
  }

  const containersOn = (port: number) =>
    provider.containers.list({ "io.kindred.registry.host": `localhost:${port}` }, {});
  const repositories = async (port: number, login?: typeof LOGIN) =>
    JSON.parse((await askRegistry(port, "_catalog", login)).body).repositories;

  describe(`sharing a registry on ${provider.name}`, () => {
    beforeAll(async () => {
      for (const name of [network, otherNetwork]) await provider.networks.create({ name, subnets: [] }, {});
    });
    afterAll(async () => {
      for (const name of [network, otherNetwork]) await provider.networks.remove(name, {});
    });

    test("concurrent creates end with one registry, which wants the password", async () => {
      const port = await newPort();
      await Promise.all([1, 2, 3].map(() => create({ port, auth: LOGIN })));
      expect(await containersOn(port)).toHaveLength(1);
      const logins = [undefined, { ...LOGIN, password: "wrong" }, LOGIN];
      const replies = await Promise.all(logins.map((login) => askRegistry(port, "", login)));
      expect(replies.map(({ status }) => status)).toEqual([401, 401, 200]);
    });

    test("creates on two networks, even at once, see the same images", async () => {
      const port = await newPort();
      await Promise.all([create({ port }), create({ port }, { on: otherNetwork })]);
      await pushBackend(provider.name, [`localhost:${port}/app:latest`]);
      const { files } = await create({ port }, { on: otherNetwork });
      const [url] = /http:\/\/[\w:-]+/.exec(String(files[0]?.content)) ?? [];
      const { stdout } = await engine([
        "run",
        "--rm",
        "--network",
        otherNetwork,
        BUSYBOX_IMAGE,
        "wget",
        "-qO-",
        `${url}/v2/_catalog`,
      ]);
      expect(JSON.parse(stdout).repositories).toEqual(["app"]);
    });

    test("other auth settings are refused, and can be had without losing images", async () => {
      const port = await newPort();
      const second = { ...LOGIN, password: "second" };
      await create({ port, auth: LOGIN });
      await pushBackend(provider.name, [`localhost:${port}/app:latest`], LOGIN);
      await expect(create({ port })).rejects.toThrow("needs a password");
      await expect(create({ port, auth: second })).rejects.toThrow("has another user name or password");
      await deleteRegistry(provider, { port, keepData: true });
      await create({ port, auth: second });
      expect(await repositories(port, second)).toEqual(["app"]);
    });

    test("a stopped registry is started, and survives the failure of that create", async () => {
      const port = await newPort();
      await create({ port });
      for (const { id } of await containersOn(port)) await provider.containers.stop(id, { graceSeconds: 0 });
      await (await create({ port })).undo();
      expect(await repositories(port)).toEqual([]);
    });

    test("the port passes to another network's container when its own network is gone", async () => {
      const port = await newPort();
      const doomed = `sharing-c-${suffix}`;
      await provider.networks.create({ name: doomed, subnets: [] }, {});
      await create({ port }, { on: doomed });
      const [publisher] = await containersOn(port);
      await create({ port });
      await provider.containers.stop(publisher.id, { graceSeconds: 0 });
      // Only docker lets a network go from under a stopped container.
      if (provider.name !== "docker") await provider.containers.remove(publisher.id, {});
      await provider.networks.remove(doomed, {});
      await create({ port });
      expect(await repositories(port)).toEqual([]);
    });

    test("a failed create removes the servers that it made, and an unreachable upstream only draws a warning", async () => {
      const before = await engineContents(provider.name);
      const { events, undo } = await create({ port: await newPort(), mirrors: ["upstream.invalid"] });
      const message = expect.stringMatching(/pull from upstream\.invalid without a cache.*panic/);
      expect(events).toContainEqual(expect.objectContaining({ type: "warning", message }));
      await undo();
      expect(await engineContents(provider.name)).toEqual(before);
    });

    test("a cache whose upstream falls silent lets go of a pull, serves what it has, and recovers", async () => {
      await using upstream = await startPlainRegistry(provider.name, network);
      await pushBackend(provider.name, [
        `localhost:${upstream.port}/seen:1`,
        `localhost:${upstream.port}/unseen:1`,
      ]);
      const { files, undo } = await create({
        port: await newPort(),
        mirrors: [`http://${upstream.name}:5000`],
      });
      onTestFinished(undo);
      const [cache] = /http:\/\/kindred-cache[\w:-]+/.exec(files.map(({ content }) => content).join()) ?? [];
      const accept =
        "Accept: application/vnd.docker.distribution.manifest.v2+json,application/vnd.oci.image.manifest.v1+json";
      const ask = async (image: string) => {
        const argv = ["wget", "-qO/dev/null", "--header", accept, `${cache}/v2/${image}/manifests/1`];
        const { exitCode, stderr } = await provider.containers.exec(upstream.name, { argv }, {});
        return exitCode === 0 ? "served" : stderr;
      };
      expect(await ask("seen")).toBe("served");

      await upstream.signalServer("STOP");
      expect(await ask("unseen")).toMatch(/error getting response/);
      await eventually(async () => expect(await ask("seen")).toBe("served"));
      expect(await ask("unseen")).toContain("404");

      await upstream.signalServer("CONT");
      await eventually(async () => expect(await ask("unseen")).toBe("served"));
    });

    test("a cache whose upstream is silent from the start draws a warning that says so", async () => {
      await using upstream = await startPlainRegistry(provider.name, network);
      await upstream.signalServer("STOP");
      const { events, undo } = await create({
        port: await newPort(),
        mirrors: [`http://${upstream.name}:5000`],
      });
      onTestFinished(undo);
      const message = expect.stringContaining(`http://${upstream.name}:5000 has not answered`);
      expect(events).toContainEqual(expect.objectContaining({ type: "warning", message }));
    });

    test("a paused registry is resumed", async () => {
      const port = await newPort();
      await create({ port });
      for (const { id } of await containersOn(port)) await engine(["pause", id]);
      await create({ port });
      expect(await repositories(port)).toEqual([]);
    });

    test("a failed create keeps images that were pushed meanwhile, or kept from before", async () => {
      const port = await newPort();
      const first = await create({ port });
      await pushBackend(provider.name, [`localhost:${port}/app:latest`]);
      await first.undo();
      await deleteRegistry(provider, { port, keepData: true });
      await (await create({ port })).undo();
      expect(await containersOn(port)).toEqual([]);
      await create({ port });
      expect(await repositories(port)).toEqual(["app"]);
    });

    test("a failed create keeps a registry that another cluster has begun to use", async () => {
      const port = await newPort();
      const { undo } = await create({ port });
      const { files } = await create({ port }, { name: "theirs" });
      const spec = {
        name: `theirs-${suffix}`,
        image: BUSYBOX_IMAGE,
        labels: { [CLUSTER_LABEL]: "theirs" },
        argv: ["sleep", "600"],
      };
      const node = await provider.containers.create(spec, {});
      onTestFinished(() => provider.containers.remove(node, {}));
      await provider.containers.start(node, {});
      const argv = [
        "sh",
        "-c",
        'for path; do mkdir -p "${path%/*}"; touch "$path"; done',
        "sh",
        ...files.map(({ path }) => path),
      ];
      await provider.containers.exec(node, { argv }, {});
      await undo();
      expect(await repositories(port)).toEqual([]);
    });

    test("deleting one port's registry leaves another's", async () => {
      const [doomed, spared] = [await newPort(), await newPort()];
      await Promise.all([create({ port: doomed }), create({ port: spared })]);
      expect(await deleteRegistry(provider, { port: doomed })).toEqual([`localhost:${doomed}`]);
      await eventually(() => expect(askRegistry(doomed, "")).rejects.toThrow());
      expect(await repositories(spared)).toEqual([]);
    });

    test("a port that another program holds is refused", async () => {
      const port = await newPort();
      const server = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      await expect(create({ port })).rejects.toThrow(`port ${port} is in use by another program`);
    });

    test("a volume of the user's with the same name is neither used nor removed", async () => {
      const port = await newPort();
      const name = `kindred-registry-${port}`;
      await provider.volumes.create({ name, labels: {} }, {});
      onTestFinished(() => provider.volumes.remove(name, {}));
      await expect(create({ port })).rejects.toThrow("kindred did not make it");
      await deleteRegistry(provider, { port });
      expect((await engineContents(provider.name)).volumes).toContain(name);
    });
  });
}
