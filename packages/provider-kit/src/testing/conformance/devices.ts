import type { Device } from "@kindred/core/provider";
import { test } from "vitest";
import type { Subject } from "./subject.ts";

export function testDevices(subject: Subject): void {
  const machineWith = (device: Device): Promise<string> =>
    subject.started({ machine: true, devices: [device] });

  test.concurrent(
    "gives a machine a device under another path, and refuses a missing one",
    async ({ expect, skip }) => {
      const { capabilities } = await subject.provider.info({});
      if (!capabilities.passesDevices) return skip("The provider does not have passesDevices");
      const target = "/dev/given";
      const name = await machineWith({ type: "host", source: "/dev/zero", target });
      expect(await subject.output(name, "od", "-An", "-N2", "-tx1", target)).toContain("00 00");
      await expect(machineWith({ type: "host", source: `/tmp/${subject.name()}`, target })).rejects.toThrow();
    },
  );

  test.concurrent("gives a machine a CDI device, and refuses an unknown one", async ({ expect, skip }) => {
    const { cdiDevice } = subject.options;
    if (!cdiDevice) return skip("No CDI device was given");
    expect((await subject.provider.info({})).cdiSpecDirs?.length).toBeGreaterThan(0);
    const name = await machineWith({ type: "cdi", name: cdiDevice.name });
    expect(await subject.output(name, "ls", "-d", cdiDevice.path)).toBe(cdiDevice.path);
    await expect(machineWith({ type: "cdi", name: `example.com/${subject.name()}=0` })).rejects.toThrow();
  });
}
