import { expect, onTestFinished, test, vi } from "vitest";
import { withClient } from "../src/with-client.ts";

const machine = vi.hoisted(() => ({ connection: {}, pipes: {} }));
const providerAt = vi.hoisted(() => (via, rootless) => {
  const answer = () => Promise.resolve(via);
  return {
    info: () => Promise.resolve({ rootless }),
    containers: { exec: answer, create: answer },
    images: { pull: answer },
  };
});
vi.mock("@kindred/provider-kit", async (original) => ({
  ...(await original()),
  program: () => ({
    attempt: () => Promise.resolve({ exitCode: 0, stdout: JSON.stringify([machine.connection]) }),
  }),
}));
vi.mock("../src/cli.ts", () => ({ overCli: () => providerAt("client") }));
vi.mock("../src/socket.ts", () => ({
  overSocket({ CONTAINER_HOST }) {
    const rootless = machine.pipes[CONTAINER_HOST.replace("npipe:////./pipe/", "")];
    return rootless === undefined
      ? Promise.reject(new Error("no such pipe"))
      : Promise.resolve(providerAt("pipe", rootless));
  },
}));

const ROOTLESS = "ssh://user@127.0.0.1:50000/run/user/1000/podman/podman.sock";
const ROOTFUL = "ssh://root@127.0.0.1:50000/run/podman/podman.sock";

test.for([
  ["podman-machine-default", ROOTLESS, "pipe"],
  ["podman-machine-default-root", ROOTFUL, "client"],
  ["work-root", ROOTFUL, "pipe"],
  ["work", ROOTLESS, "client"],
  ["stopped", ROOTLESS, "client"],
  ["work", "ssh://root@engine.invalid/run/podman/podman.sock", "client"],
])("on Windows, the connection %s to %s runs commands through the %s", async ([Name, URI, expected]) => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  machine.connection = { Name, URI, Default: true };
  machine.pipes = { "podman-machine-default": true, "podman-work": false };
  const { containers, images } = await withClient({}, {});
  expect(await Promise.all([containers.exec(), containers.create(), images.pull()])).toEqual([
    expected,
    "client",
    "client",
  ]);
});
