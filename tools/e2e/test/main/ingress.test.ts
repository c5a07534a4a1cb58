import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  BUSYBOX_IMAGE,
  docker,
  engineContents,
  eventually,
  NODE_IMAGE,
  program,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";
import {
  authorityOf,
  examplesIn,
  ingress,
  ingressChecks,
  send,
  sendUntil,
  serveEcho,
} from "../../src/ingress.ts";
import { expectModelledRouting } from "../suites/ingress-model.ts";

describe("before any container exists, a create refuses", () => {
  const refusal = async (options) => {
    const error = await testCluster({ name: "refused", ...options })
      .create()
      .catch((error) => error);
    expect(await engineContents()).toEqual({ containers: [], volumes: [] });
    return error.stderr;
  };

  test("a taken port", async () => {
    await using server = createServer().listen(443, "127.0.0.1");
    await once(server, "listening");
    const message = await refusal({ args: ["--ingress"] });
    expect(message).toContain("Host port 443/tcp on 127.0.0.1 is already in use");
    expect(message).toContain('change the ports of "ingress"');
  });

  test("CRDs that it cannot download", async () => {
    const env = { KINDRED_GATEWAY_API_CRDS: "http://127.0.0.1:1/crds.yaml" };
    expect(await refusal({ args: ["--ingress"], env })).toMatch(
      /cannot get the Gateway API's CRDs.*gatewayApi to false/s,
    );
  });
});

describe("a cluster made as the manual says", () => {
  const cluster = testCluster({ name: "kind" });
  const options = { cwd: scratchDirectory(), env: { ...cluster.env, NODE_IMAGE } };
  afterAll(() => cluster.delete());

  async function follow(heading) {
    const examples = examplesIn(heading);
    expect(examples.map(({ shown }) => shown)).toContain("Hello from kindred\n");
    for (const { commands, shown } of examples) {
      const script = commands.replace("kindred create cluster", '$& --image "$NODE_IMAGE"');
      const run = async () =>
        (await program("bash", "-euo", "pipefail", "-c")([`exec 2>&1\n${script}`], options)).stdout;
      const check = async () => expect(`${await run()}\n`).toContain(shown);
      // A reader takes longer over typing the request than a route takes to arrive.
      await (commands.startsWith("curl") ? eventually(check, 30_000) : check());
    }
  }

  beforeAll(async () => {
    // The lab reaches no registry, so its own two images stand in. Nothing else is changed.
    await docker(["tag", BUSYBOX_IMAGE, "busybox:1.37"]);
    await follow("From nothing to a page");
  });

  test.for(["Gateway API", "HTTPS"])("does what its part on %s shows", follow);

  test("listens on loopback only", async () => {
    const { stdout } = await docker(["port", "kind-control-plane"]);
    expect(
      stdout
        .split("\n")
        .filter((line) => !line.startsWith("6443"))
        .sort(),
    ).toEqual(["443/tcp -> 127.0.0.1:443", "80/tcp -> 127.0.0.1:80"]);
  });

  test("has a programmed Gateway, and no policy against other CRDs", async () => {
    await cluster.kubectl([
      "wait",
      "--for=condition=Programmed",
      "--namespace=kindred-ingress",
      "gateway/localhost",
    ]);
    expect((await cluster.get("validatingadmissionpolicies")).items).toEqual([]);
  });

  test("applies nginx's annotations to an Ingress with no class, and signs for its name", async () => {
    await cluster.apply(
      ingress("old", { service: "hello", paths: { "/v1": "Prefix" }, nginx: { "rewrite-target": "/" } }),
    );
    const ca = await authorityOf(cluster);
    expect((await sendUntil(200, "https://old.localhost/v1", { ca })).body).toBe("Hello from kindred\n");
    await expect(send("https://example.com/", { ca })).rejects.toThrow(
      "does not match certificate's altnames",
    );
  });

  test("answers 503 while a password is missing, and says why in doctor and in an Event", async () => {
    const healthy = [{ status: "ok", message: "Ingresses and HTTPRoutes are served at http://localhost" }];
    const nginx = { "auth-type": "basic", "auth-secret": "absent" };
    await cluster.apply(ingress("guarded", { service: "hello", nginx }));
    await sendUntil(503, "http://guarded.localhost/");
    const message = expect.stringMatching(/answers 503: the Secret default\/absent/);
    await eventually(async () => {
      expect(await ingressChecks(cluster)).toMatchObject([...healthy, { status: "warning", message }]);
      const { items } = await cluster.get("events", "--field-selector=involvedObject.name=guarded");
      expect(items).toContainEqual(expect.objectContaining({ type: "Warning", message }));
    });

    await cluster.apply(ingress("guarded", { service: "hello" }));
    await sendUntil(200, "http://guarded.localhost/");
    await eventually(async () => expect(await ingressChecks(cluster)).toMatchObject(healthy));
  });

  test("routes seeded sets of Ingresses as a model of the Ingress API does", async () => {
    await serveEcho(cluster);
    await expectModelledRouting(cluster, 4);
  });
});
