import { join } from "node:path";
import { pullImage } from "@kindred/core/addon";
import dockerProvider from "@kindred/provider-docker";
import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, docker, eventually, program, scratchDirectory } from "../../src/index.ts";
import { askRegistry, freePort, pushBackend, REGISTRY_IMAGE } from "../../src/registries.ts";
import { allTransports } from "../../src/transports.ts";

// The password is "secret".
const USERS = "me:$2b$04$ltclvIqszkvzQILNn3bsJOI/V1bCkAdnu9PwdVbFah3YJ0Kd9mJaG";

test("a login, or none, is judged at once, and a pull through docker's socket shows bytes", async ({
  onTestFinished,
}) => {
  const port = await freePort();
  await docker([
    ...["run", "--detach", "--name=locked", `--publish=127.0.0.1:${port}:5000`, "--entrypoint=sh"],
    ...[
      "--env=REGISTRY_AUTH_HTPASSWD_REALM=lab",
      "--env=REGISTRY_AUTH_HTPASSWD_PATH=/tmp/users",
      REGISTRY_IMAGE,
    ],
    ...["-c", 'echo "$0" >/tmp/users; exec registry serve /etc/docker/registry/config.yml', USERS],
  ]);
  onTestFinished(() => docker(["rm", "--force", "--volumes", "locked"]));
  await eventually(() => askRegistry(port, ""));
  const [host, image] = [`localhost:${port}`, `localhost:${port}/app:1`];
  await pushBackend("docker", [image], { username: "me", password: "secret" });

  const DOCKER_CONFIG = scratchDirectory();
  const progress: string[] = [];
  const pull = (PATH) =>
    pullImage(dockerProvider({ env: { PATH, DOCKER_CONFIG } }), image, {
      onProgress: (status) => progress.push(status),
    });
  await expect(pull(process.env.PATH)).rejects.toMatchObject({ code: "PULL_FAILED" });

  await docker(["login", "--username=me", "--password-stdin", host], {
    input: "secret",
    env: { DOCKER_CONFIG },
  });
  for (const PATH of [process.env.PATH, ""]) {
    await pull(PATH);
    await docker(["rmi", image]);
  }
  expect(progress.join("\n")).not.toContain("failed");
  expect(progress).toContainEqual(expect.stringMatching(/^[\d.]+ of [\d.]+ MiB \(100%\)$/));
});

test.for(allTransports())(
  "$title: a cached image serves a pinned name with no registry",
  async ({ engine, provider }) => {
    const run = program(engine);
    const image = `registry.invalid/node:v1@sha256:${"ab".repeat(32)}`;
    const [cached, file] = [image.replace("@sha256:", "-sha256-"), join(scratchDirectory(), "node.tar")];
    await run(["tag", BUSYBOX_IMAGE, cached]);
    await run(["save", "--output", file, cached]);
    await run(["rmi", cached]);
    await run(["load", "--input", file]);

    await pullImage(provider, image, {});
    const id = await provider.containers.create({ name: "cached", image }, {});
    const found = await provider.containers.inspect([id], {});
    await provider.containers.remove(id, {});
    await run(["rmi", cached]);
    expect(found).toMatchObject([{ image }]);
  },
);
