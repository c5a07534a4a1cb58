import { once } from "node:events";
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { connect as connectTls, createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { blocksOf } from "../../../packaging/test/pages.ts";
import { inLab, NODE_IMAGE, program, scratchDirectory } from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";

/** The lab's docker stands in for GitLab's service, under its name and port. Resolves with the client's certificates. */
async function serveWithMutualTls(): Promise<string> {
  appendFileSync("/etc/hosts", "127.0.0.2 docker\n");
  const { directory, pem } = await privateCa(["docker"]);
  copyFileSync(join(directory, "server.crt"), join(directory, "cert.pem"));
  copyFileSync(join(directory, "server.key"), join(directory, "key.pem"));
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => readFileSync(join(directory, name)));
  const server = createServer({ ca: pem, cert, key, requestCert: true, allowHalfOpen: true }, (near) => {
    const far = connect({ path: "/run/docker.sock", allowHalfOpen: true });
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  await once(server.listen(2376, "127.0.0.2"), "listening");
  onTestFinished(() => void server.close());
  return directory;
}

test.runIf(inLab)(
  "the recipe for GitLab reaches a cluster by the engine's name, with no docker command",
  async () => {
    const [config, pipeline] = blocksOf("guide/ci.md", "yaml").filter(({ heading }) =>
      heading.startsWith("GitLab"),
    );
    const { variables, script } = parse(pipeline.code).test;
    const [cwd, bin] = [scratchDirectory(), scratchDirectory()];
    writeFileSync(join(cwd, "ci-cluster.yaml"), config.code);
    await program("bash")([
      "-ec",
      'for name in node kindred kubectl; do ln -s "$(command -v $name)" "$0"; done',
      bin,
    ]);
    const env = {
      ...variables,
      DOCKER_CERT_PATH: await serveWithMutualTls(),
      PATH: bin,
      KUBECONFIG: join(cwd, "kubeconfig"),
    };
    const inJob = (commands: string, changes = {}) =>
      program("/bin/bash")(["-ec", commands], { cwd, env: { ...env, ...changes } });

    const stranger = { DOCKER_CERT_PATH: (await privateCa(["docker"])).directory };
    await expect(inJob("kindred get clusters --provider docker", stranger)).rejects.toThrow(/certificate/);

    const commands = script
      .slice(-2)
      .join("\n")
      .replace("kindred create cluster", `$& --image ${NODE_IMAGE}`);
    expect((await inJob(commands)).stdout).toMatch(/kind-control-plane +Ready/);

    const { server, "certificate-authority-data": ca } = parse(readFileSync(env.KUBECONFIG, "utf8"))
      .clusters[0].cluster;
    expect(server).toMatch(/^https:\/\/docker:\d+$/);
    expect((await inJob("kindred status")).stdout).toContain(server);
    // A client that knows nothing of tls-server-name checks the host's own name.
    const socket = connectTls({
      host: "docker",
      port: Number(new URL(server).port),
      ca: Buffer.from(ca, "base64"),
    });
    await once(socket, "secureConnect").finally(() => socket.destroy());

    // With a client on PATH, which reads the same variables.
    expect((await inJob("kindred get clusters", { PATH: process.env.PATH })).stdout).toBe("kind");
    await inJob("kindred delete cluster");
  },
);
