import { existsSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { expect } from "vitest";
import withFiles from "../../../src/kernel/manifests/scripts/with-files.sh";
import { packFiles } from "../../../src/kernel/node/files.ts";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

onLinux.each([0, 3])("a command that exits with %i sees the files, which are then removed", async (code) => {
  const input = await buffer(packFiles([{ path: "a b/c.yaml", content: "kind: Pod" }]));
  const node = scratchFolder();
  const command = ["sh", "-c", `pwd && cat "$0" && exit ${code}`, "a b/c.yaml"];
  const { status, stdout } = node.run(withFiles, command, { input });
  const [folder, content] = stdout.split("\n");
  expect([status, content]).toEqual([code, "kind: Pod"]);
  expect([existsSync(folder), node.exists("a b")]).toEqual([false, false]);
});

onLinux("a damaged archive runs nothing", () => {
  const { status, stdout } = scratchFolder().run(withFiles, ["echo", "ran"], { input: "x".repeat(2048) });
  expect([status === 0, stdout]).toEqual([false, ""]);
});
