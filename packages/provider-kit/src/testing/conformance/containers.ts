import { setTimeout as delay } from "node:timers/promises";
import { test, vi } from "vitest";
import { code, collect, IDLE, PATIENTLY, type Subject } from "./subject.ts";

export function testContainers(subject: Subject): void {
  const { containers } = subject.provider;

  test.concurrent("creates, starts, stops, restarts and removes a container", async ({ expect }) => {
    const spec = subject.spec({ restart: "once" });
    const { name, labels } = spec;
    const id = await containers.create(spec, {});
    const created = await subject.inspect(name);
    expect(created).toMatchObject({ id, name, labels, running: false, networks: [] });
    expect([created?.startedAt, created?.exitCode]).toEqual([undefined, undefined]);
    await expect(containers.create(spec, {})).rejects.toMatchObject(code("NAME_IN_USE"));

    await containers.start(id, {});
    await containers.start(name, {});
    const started = await subject.inspect(id);
    expect(started?.running).toBe(true);
    expect(started?.exitCode).toBeUndefined();
    // The kernel shows no arguments for a process that is still being loaded.
    await vi.waitFor(async () => {
      expect(await containers.processes(id, {})).toContainEqual(expect.stringContaining(IDLE.join(" ")));
    }, PATIENTLY);

    await containers.stop(id, { graceSeconds: 0 });
    await containers.stop(id, { graceSeconds: 0 });
    expect(await subject.inspect(id)).toMatchObject({ running: false, exitCode: 137, labels });
    await expect(containers.exec(id, { argv: ["true"] }, {})).rejects.toMatchObject(code("NOT_RUNNING"));

    await containers.start(id, {});
    expect(await subject.output(id, "echo", "again")).toBe("again");
    await Promise.all([containers.remove(id, {}), containers.remove(id, {})]);
    await containers.remove(id, {});
    expect(await subject.inspect(name)).toBeUndefined();
  });

  test.concurrent("renames a stopped container, which frees its name", async ({ expect, skip }) => {
    if (!containers.rename) return skip("The provider does not rename");
    const [name, aside] = [await subject.started({}), subject.spec({}).name];
    const id = (await subject.inspect(name))?.id ?? "";
    await containers.stop(id, { graceSeconds: 0 });
    await containers.rename(id, aside, {});
    const successor = await containers.create({ ...subject.spec({}), name }, {});
    await expect(containers.rename(id, name, {})).rejects.toMatchObject(code("NAME_IN_USE"));
    await containers.remove(successor, {});
    expect(await subject.inspect(aside)).toMatchObject({ id, name: aside });
    await containers.rename(id, name, {});
    await containers.start(name, {});
    expect(await subject.output(id, "echo", "back")).toBe("back");
  });

  test.concurrent("limits CPU and memory, if it says that it can", async ({ expect, skip }) => {
    const { capabilities } = await subject.provider.info({});
    if (!capabilities.limitsResources) return skip("The provider does not have limitsResources");
    const name = await subject.started({ limits: { cpus: 0.5, memoryBytes: 64 << 20 } });
    const read = (v2: string, v1: string): Promise<string> =>
      subject.output(name, "sh", "-c", 'cd /sys/fs/cgroup; cat "$0" 2>/dev/null || cat "$1"', v2, v1);
    expect(await read("memory.max", "memory/memory.limit_in_bytes")).toBe(String(64 << 20));
    expect(await read("cpu.max", "cpu/cpu.cfs_quota_us")).toMatch(/^50000\b/);
  });

  test.concurrent(
    "reports a paused container, and can unpause, stop and remove it",
    async ({ expect, skip }) => {
      const { pause } = subject.options;
      if (!pause) return skip("No way to pause was given");
      const labels = { [`io.kindred.${subject.name()}`]: "paused" };
      const name = await subject.started({ labels });
      const states = async (): Promise<unknown[]> =>
        [...(await containers.list(labels, {})), await subject.inspect(name)].map((found) => [
          found?.running,
          found?.paused,
        ]);

      await pause(name);
      expect(await states()).toEqual(Array(2).fill([true, true]));
      await expect(containers.exec(name, { argv: ["true"] }, {})).rejects.toMatchObject(code("NOT_RUNNING"));
      await containers.unpause?.(name, {});
      await containers.unpause?.(name, {});
      expect(await states()).toEqual(Array(2).fill([true, undefined]));
      expect(await subject.output(name, "echo", "again")).toBe("again");

      await pause(name);
      await containers.stop(name, { graceSeconds: 0 });
      expect(await states()).toEqual(Array(2).fill([false, undefined]));
      await containers.start(name, {});
      await pause(name);
      await containers.remove(name, {});
      expect(await subject.inspect(name)).toBeUndefined();
    },
  );

  test.concurrent("lists containers by label, stopped ones too, with labels intact", async ({ expect }) => {
    const [key, awkward] = [`io.kindred.${subject.name()}`, 'a,b=c, "d"'];
    const [running, stopped] = await Promise.all([
      subject.started({ labels: { [key]: "one" } }),
      subject.created({ labels: { [key]: "two", "io.kindred.note": awkward } }),
    ]);
    const both = await containers.list({ [key]: "" }, {});
    expect(both).toHaveLength(2);
    expect(both.find(({ name }) => name === running)).toMatchObject({
      running: true,
      labels: { [key]: "one" },
    });
    expect(await containers.list({ ...subject.labels, [key]: "two" }, {})).toMatchObject([
      { name: stopped, running: false, labels: { "io.kindred.note": awkward } },
    ]);
    expect(await containers.list({ [key]: "three" }, {})).toEqual([]);

    const inspected = await containers.inspect([running, subject.name(), stopped], {});
    expect(inspected.map(({ id }) => id).sort()).toEqual(both.map(({ id }) => id).sort());
  });

  test.concurrent("says NOT_FOUND for a missing container, image or network", async ({ expect }) => {
    const name = subject.name();
    const outcomes = await Promise.allSettled([
      containers.start(name, {}),
      containers.stop(name, { graceSeconds: 0 }),
      containers.exec(name, { argv: ["true"] }, {}),
      containers.processes(name, {}),
      collect(containers.logs(name, {})),
      collect(containers.copyOut(name, "/etc", {})),
      subject.created({ image: `localhost/${name}:absent` }),
      subject.started({ network: { name } }),
    ]);
    expect(outcomes).toMatchObject(outcomes.map(() => ({ reason: code("NOT_FOUND") })));
  });

  test.concurrent(
    "applies the hostname, user and environment, and keeps secrets out of its report",
    async ({ expect }) => {
      const secret = `p@ss "word" $HOME #1,a=b`;
      const name = await subject.started({
        hostname: "custom",
        user: "1234",
        env: { SECRET: secret, EMPTY: "" },
      });
      expect(
        await subject.output(name, "sh", "-c", 'hostname; id -u; echo "$SECRET"; echo "[${EMPTY-unset}]"'),
      ).toBe(`custom\n1234\n${secret}\n[]`);
      expect(JSON.stringify((await subject.inspect(name))?.raw)).not.toContain("p@ss");
    },
  );

  test.concurrent("reports the exit code of a container that ends by itself", async ({ expect }) => {
    const name = await subject.started({ argv: ["sh", "-c", "exit 7"] });
    await vi.waitFor(async () => {
      expect(await subject.inspect(name)).toMatchObject({ running: false, exitCode: 7 });
    }, PATIENTLY);
  });

  test.concurrent(
    "gives a machine a console, privileges that commands share, and an unrestricted volume",
    async ({ expect }) => {
      const name = await subject.started({
        machine: true,
        mounts: [
          { type: "volume", target: "/var" },
          { type: "tmpfs", target: "/run" },
        ],
      });
      expect(await subject.output(name, "readlink", "/proc/1/fd/1")).toMatch(/^\/dev\/(pts|console)/);
      await subject.output(name, "mount", "-t", "tmpfs", "none", "/tmp");
      const mounts = await subject.output(name, "cat", "/proc/mounts");
      expect(mounts).toMatch(/^\S+ \/run tmpfs /m);
      expect(/^\S+ \/var .*/m.exec(mounts)?.[0]).not.toMatch(/nosuid|nodev|noexec/);
    },
  );

  test.concurrent("has settled by the time an aborted create rejects", async ({ expect }) => {
    const spec = subject.spec();
    const [outcome] = await Promise.allSettled([
      containers.create(spec, { signal: AbortSignal.timeout(30) }),
    ]);
    const atOnce = await subject.inspect(spec.name);
    if (outcome.status === "rejected") expect(outcome.reason).toMatchObject({ name: "TimeoutError" });
    await delay(1000);
    expect((await subject.inspect(spec.name))?.id).toBe(atOnce?.id);
  });
}
