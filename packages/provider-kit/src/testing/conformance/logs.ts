import { test, vi } from "vitest";
import { collect, PATIENTLY, type Subject } from "./subject.ts";

export function testLogs(subject: Subject): void {
  const { containers } = subject.provider;

  test.concurrent("gives both outputs, line by line", async ({ expect }) => {
    const name = await subject.started({ argv: ["sh", "-c", "echo out; echo err >&2; exit 3"] });
    await vi.waitFor(async () => {
      expect((await collect(containers.logs(name, {}))).sort()).toEqual(["err", "out"]);
    }, PATIENTLY);
  });

  test.concurrent("follows a machine's console from its last start until it stops", async ({ expect }) => {
    const name = await subject.created({ machine: true });
    for (const word of ["first", "second"]) {
      await containers.start(name, {});
      const since = (await subject.inspect(name))?.startedAt;
      await subject.output(name, "sh", "-c", 'echo "$0" > /proc/1/fd/1', word);
      const lines = [];
      for await (const line of containers.logs(name, { follow: true, since })) {
        if (lines.push(line) === 1) await containers.stop(name, { graceSeconds: 0 });
      }
      expect(lines).toEqual([word]);
    }
  });

  test.concurrent("stops following when the reader leaves or aborts", async ({ expect }) => {
    const name = await subject.started({ argv: ["sh", "-c", "echo booted; exec sleep 3600"] });
    for await (const line of containers.logs(name, { follow: true })) {
      expect(line).toBe("booted");
      break;
    }
    const following = collect(containers.logs(name, { follow: true, signal: AbortSignal.timeout(300) }));
    await expect(following).rejects.toMatchObject({ name: "TimeoutError" });
  });
}
