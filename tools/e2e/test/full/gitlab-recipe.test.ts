import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { blocksOf } from "../../../packaging/test/pages.ts";
import { eventually, inLab, NODE_IMAGE, program, scratchDirectory } from "../../src/index.ts";

test.runIf(inLab)(
  "the recipe for GitLab reaches a cluster by the engine's name",
  async ({ onTestFinished }) => {
    const [config, pipeline] = blocksOf("ci.md", "yaml").filter(({ heading }) =>
      heading.startsWith("GitLab"),
    );
    const { variables, script } = parse(pipeline.code).test;
    const [cwd, bin] = [scratchDirectory(), scratchDirectory()];
    writeFileSync(join(cwd, "ci-cluster.yaml"), config.code);

    // The lab's docker stands in for the service, under its name and port. The job has no docker command.
    appendFileSync("/etc/hosts", "127.0.0.2 docker\n");
    const relay = [
      "-t",
      "600",
      "TCP-LISTEN:2375,bind=127.0.0.2,fork,reuseaddr",
      "UNIX-CONNECT:/run/docker.sock",
    ];
    const service = execa("socat", relay, { reject: false, stdio: "ignore" });
    onTestFinished(() => void service.kill());
    await eventually(() => program("curl")(["--fail", "http://docker:2375/_ping"]));
    await program("bash")([
      "-ec",
      'for name in node kindred kubectl; do ln -s "$(command -v $name)" "$0"; done',
      bin,
    ]);

    const commands = script
      .slice(-3)
      .join("\n")
      .replace("kindred create cluster", `$& --image ${NODE_IMAGE}`);
    const env = { ...variables, PATH: bin, KUBECONFIG: join(cwd, "kubeconfig") };
    const { stdout, stderr } = await program("/bin/bash")(["-ec", `${commands}\nkindred delete cluster`], {
      cwd,
      env,
    });
    console.log(stderr);
    expect(stdout).toMatch(/kind-control-plane +Ready/);
  },
);
