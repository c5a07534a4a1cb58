import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CHECKOUT, configFile, kindred, NODE_IMAGE, program, testCluster } from "../../src/index.ts";
import { pullsOn } from "../../src/pulls.ts";
import { BACKEND_PORT, pushBackend } from "../../src/registries.ts";

// The example's port is fixed, and the author's command uses the usual network, so these need the lab.
const cwd = join(CHECKOUT, "examples/credential-provider");
const image = "localhost:5002/app:latest";
const login = { username: "dev", password: "example" };
const cluster = testCluster({ name: "example" });
const testProvider = program(join(CHECKOUT, "scripts/test-credential-provider"));

beforeAll(async () => {
  await cluster.kindred(["create", "cluster", "--config", "cluster.yaml", "--image", NODE_IMAGE, "--ready"], {
    cwd,
  });
  await pushBackend(cluster.provider, [image], login);
});

afterAll(async () => {
  await cluster.delete();
  await kindred(["delete", "registry", "--port", "5002"], { env: cluster.env });
});

test("the example's cluster runs a private image, also on a node that is added later", async () => {
  await cluster.kindred(["create", "node"]);
  for (const role of ["control-plane", "worker"]) {
    const pod = await pullsOn(cluster).succeeds({ image, node: `${cluster.name}-${role}` });
    expect(pod.status.phase).toBe("Running");
  }
  await cluster.delete();
});

test("a plugin's author can run the suite with one command", async () => {
  const config = configFile({}, { registry: { port: 5002, auth: login } });
  const plugin = ["--plugin", "static-login", "--env", "REGISTRY_USERNAME", "--env", "REGISTRY_PASSWORD"];
  const env = { NO_COLOR: "1", REGISTRY_USERNAME: login.username, REGISTRY_PASSWORD: login.password };
  const { stdout } = await testProvider(
    [...plugin, "--config", config, "--image", image, "--port", String(BACKEND_PORT)],
    { cwd, env },
  );
  expect(stdout).toMatch(/Tests +9 passed \(9\)/);
});
