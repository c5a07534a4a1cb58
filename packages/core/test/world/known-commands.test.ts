import { expect, test } from "vitest";
import { onLinux } from "../scratch-folder.ts";
import { isKnownCommand } from "./known-commands.ts";
import { world } from "./world.ts";

test("a fake node refuses a command that it does not know, and keeps it for the end of the test", async () => {
  const made = await world();
  const [node] = await (await made.create()).nodes();
  await expect(node.run({ argv: ["kubeadm", "innit"] })).rejects.toMatchObject({ code: "COMMAND_FAILED" });
  expect(made.refused.splice(0)).toEqual(["kubeadm innit"]);
});

onLinux("a script must be one of core's files, or a known line that parses", () => {
  expect(isKnownCommand(["sh", "-c", "#!/bin/sh\ntrue\n"])).toBe(false);
  expect(isKnownCommand(["sh", "-c", "true"])).toBe(false);
  expect(isKnownCommand(["sh", "-c", "ip -4 route"])).toBe(true);
  expect(isKnownCommand(["sh", "-c", "ip -4 route &&"])).toBe(false);
});
