import { test } from "vitest";
import { collect, type Subject } from "./subject.ts";

export function testEngine(subject: Subject): void {
  const { provider } = subject;

  test.concurrent("reports its version and its machine", async ({ expect }) => {
    const [version, info] = await Promise.all([provider.ping({}), provider.info({})]);
    expect(version.version).toMatch(/\d/);
    expect(version.via).not.toBe("");
    expect(info).toMatchObject(version);
    expect(info.architecture).toMatch(/^(amd64|arm64|ppc64le|s390x|riscv64)$/);
    expect([1, 2]).toContain(info.cgroupVersion);
  });

  test.concurrent(
    "rejects with the reason of a signal that is already aborted, and makes nothing",
    async ({ expect }) => {
      const reason = new Error("Stop");
      const options = { signal: AbortSignal.abort(reason) };
      const spec = subject.spec();
      const outcomes = await Promise.allSettled([
        provider.ping(options),
        provider.info(options),
        provider.containers.list({}, options),
        provider.containers.create(spec, options),
        provider.networks.inspect(spec.name, options),
        provider.volumes.list({}, options),
        provider.images.inspect(spec.image, options),
        collect(provider.images.save([spec.image], options)),
      ]);
      for (const outcome of outcomes) expect(outcome).toEqual({ status: "rejected", reason });
      expect(await subject.inspect(spec.name)).toBeUndefined();
    },
  );
}
