import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { IMAGE_OF_KIND } from "../../../../action/images.js";
import { buildExecutable, publishRelease, serveFiles } from "../../../packaging/test/release.ts";
import { startJob } from "../../../packaging/test/runner.ts";
import {
  BUSYBOX_IMAGE,
  engineContents,
  eventually,
  inLab,
  NODE_IMAGE,
  program,
  scratchDirectory,
  toYaml,
} from "../../src/index.ts";
import { BACKEND_PORT, pushBackend } from "../../src/registries.ts";

/** The Action's main and post steps on one engine. */
export function testAction(provider) {
  describe.runIf(inLab)("the Action (lab only: it changes /etc/hosts)", () => {
    const { KINDRED_GATEWAY_API_CRDS } = process.env;
    const engine = program(provider);
    const hosts = () => readFileSync("/etc/hosts", "utf8");
    const leftOver = async () => ({ ...(await engineContents(provider)), hosts: hosts() });
    const job = (inputs) =>
      startJob(
        scratchDirectory(),
        site,
        { provider, node_image: NODE_IMAGE, ...inputs },
        // The lab has no npm registry, so the logs get as far as the upload. tools/packaging tests that.
        { KINDRED_GATEWAY_API_CRDS, npm_config_offline: "true" },
      );
    const savedLogs = ({ temp }) =>
      readdirSync(temp).flatMap((name) => (name.startsWith("kindred-logs-") ? join(temp, name) : []));
    let site, before;

    beforeAll(async () => {
      before = await leftOver();
      site = await serveFiles(scratchDirectory());
      await publishRelease(site, await buildExecutable(scratchDirectory()));
      // As from a cache of the image of kind 0.30.
      await engine([
        "tag",
        NODE_IMAGE,
        `docker.io/kindest/node:${IMAGE_OF_KIND[30].replace("@sha256:", "-sha256-")}`,
      ]);
    });
    afterAll(() => site?.stop());

    describe("a job that uses every feature, and then fails", () => {
      const config = `my "cluster's" $config.yaml`;
      const kubeconfig = `a 'kube' "config"; true`;
      let the, outputs, kubectl;

      beforeAll(async () => {
        // docker gets a config file, and podman the config that the Action writes for its registry.
        the = job({
          ...(provider === "docker" && { config }),
          kubeconfig,
          version: "v0.30.0",
          node_image: "",
          save_logs: true,
          ready: "4m",
          cloud_provider: "True",
          ingress: provider === "docker" ? "9080:9443" : true,
          registry: true,
          registry_name: "my-registry",
          registry_port: 5005,
          registry_enable_delete: true,
        });
        const cluster = {
          kind: "Cluster",
          apiVersion: "kind.x-k8s.io/v1alpha4",
          nodes: [{ labels: { from: "file" } }],
        };
        writeFileSync(join(the.workspace, config), toYaml([cluster]));
        const main = await the.main();
        console.log(main.log);
        if (main.exitCode !== 0) throw new Error("The main step failed");
        outputs = main.outputs;
        kubectl = (...args) => the.run("kubectl", `--kubeconfig=${outputs.kubeconfig}`, ...args);
      });

      test("its outputs lead to a cluster that is ready, and kind is kindred", async () => {
        expect(outputs).toEqual({
          cluster_name: "chart-testing",
          context: "kind-chart-testing",
          kubeconfig: join(the.workspace, kubeconfig),
          provider,
          LOCAL_REGISTRY: "my-registry:5005",
        });
        const nodes = await kubectl("get", "nodes", "--show-labels", `--context=${outputs.context}`);
        expect(nodes).toMatch(provider === "docker" ? / Ready .*from=file/ : / Ready /);
        const { clientVersion, serverVersion } = JSON.parse(await kubectl("version", "--output=json"));
        expect(clientVersion.gitVersion).toBe(serverVersion.gitVersion);
        expect(await the.run("sh", "-c", "command -v kubectl")).toContain(the.temp);
        expect(await the.run("kind", "version")).toContain(" kindred-");
        expect(await the.run("kind", "get", "clusters")).toBe("chart-testing");
      });

      test("a pod from its registry answers behind a LoadBalancer and an Ingress, and the image can be deleted", async () => {
        const image = `${outputs.LOCAL_REGISTRY}/web:1`;
        await pushBackend(provider, [image]);
        await kubectl("run", "web", "--image", image);
        await kubectl(
          "expose",
          "pod",
          "web",
          "--type=LoadBalancer",
          "--port=80",
          `--target-port=${BACKEND_PORT}`,
        );
        const answer = await eventually(async () => {
          const { status } = JSON.parse(await kubectl("get", "service", "web", "--output=json"));
          return the.run("curl", "--fail", "--max-time", "3", `http://${status.loadBalancer.ingress[0].ip}`);
        });
        expect(answer).toBe("web");
        await kubectl("create", "ingress", "web", "--rule=app.localhost/*=web:80");
        const url = `http://app.localhost:${provider === "docker" ? 9080 : 80}`;
        expect(await eventually(() => the.run("curl", "--fail", "--max-time", "3", url))).toBe("web");
        expect(
          await kubectl("get", "configmap", "local-registry-hosting", "-nkube-public", "-oyaml"),
        ).toContain(outputs.LOCAL_REGISTRY);

        const catalog = `http://${outputs.LOCAL_REGISTRY}/v2/_catalog`;
        expect(
          await eventually(() => kubectl("exec", "web", "--", "wget", "-T", "5", "-qO-", catalog)),
        ).toContain("web");

        const manifests = `http://${outputs.LOCAL_REGISTRY}/v2/web/manifests`;
        const accept =
          "application/vnd.docker.distribution.manifest.v2+json, application/vnd.oci.image.manifest.v1+json";
        const digest = (await fetch(`${manifests}/1`, { headers: { accept } })).headers.get(
          "docker-content-digest",
        );
        expect((await fetch(`${manifests}/${digest}`, { method: "DELETE" })).status).toBe(202);
      });

      test.each([
        [{}, "already a cluster named chart-testing"],
        [
          { cluster_name: "other", registry: true, registry_name: "my-registry" },
          "already a container named my-registry",
        ],
      ])("another job with %j is refused, and removes nothing", async (inputs, message) => {
        const [other, running] = [job(inputs), await leftOver()];
        expect(await other.main()).toMatchObject({ exitCode: 1, log: expect.stringContaining(message) });
        expect(await other.post("failure")).toMatchObject({ exitCode: 0, log: "" });
        expect(await leftOver()).toEqual(running);
      });

      test("its post step saves the logs without a Secret that a pod printed, and leaves nothing", async () => {
        await kubectl("create", "secret", "generic", "shop", "--from-literal=KEY=plum-tree-7");
        const env = [{ name: "KEY", valueFrom: { secretKeyRef: { name: "shop", key: "KEY" } } }];
        const container = {
          name: "teller",
          image: BUSYBOX_IMAGE,
          command: ["sh", "-c", 'echo "told $KEY"'],
          env,
        };
        const overrides = JSON.stringify({ spec: { containers: [container] } });
        await kubectl("run", "teller", "--image", BUSYBOX_IMAGE, "--restart=Never", "--overrides", overrides);
        await eventually(async () => expect(await kubectl("logs", "teller")).toBe("told plum-tree-7"));

        const { exitCode, log } = await the.post("failure");
        console.log(log);
        expect([exitCode, log]).toEqual([0, expect.not.stringContaining("Some logs are missing")]);
        const search = (text) => program("grep")(["-r", text, ...savedLogs(the)], { reject: false });
        expect((await search("told REDACTED")).stdout).toContain("/pods/default_teller_");
        expect((await search("plum-tree-7")).stdout).toBe("");
        expect(await leftOver()).toEqual(before);
        expect(readFileSync(outputs.kubeconfig, "utf8")).not.toContain("chart-testing");
      });
    });

    test.each([
      [{ node_image: "", kubernetes_version: "1.99" }, "knows no image of Kubernetes 1.99"],
      [{ cluster_name: `it's "mine"` }, "is not a valid cluster name"],
    ])("a create with %j fails in kindred's words, and there is nothing to save", async (inputs, message) => {
      const the = job({ ...inputs, save_logs: true });
      expect(await the.main()).toMatchObject({ exitCode: 1, log: expect.stringContaining(message) });
      expect(await the.post("failure")).toMatchObject({ exitCode: 0 });
      expect([savedLogs(the), await leftOver()]).toEqual([[], before]);
    });

    // One outcome on each engine, since each needs a cluster.
    const [status, saved] = provider === "docker" ? ["failure", 1] : ["success", 0];
    test(`a create that fails halfway is deleted, and a job that ends in ${status} saves ${saved} set of logs`, async () => {
      const the = job({ ready: "1ms", wait: "", save_logs: true });
      expect(await the.main()).toMatchObject({ exitCode: 1 });
      expect(await leftOver()).not.toEqual(before);
      expect(await the.post(status)).toMatchObject({ exitCode: 0 });
      expect([savedLogs(the).length, await leftOver()]).toEqual([saved, before]);
    });

    test.each([
      [false, 1, "::error::"],
      [true, 0, "::warning::"],
    ])(
      "with ignore_failed_clean %s, a failure to clean up exits with %i",
      async (ignore_failed_clean, exitCode, level) => {
        const the = job({ node_image: "", kubernetes_version: "1.99", ignore_failed_clean });
        await the.main();
        await program("rm")(["-r", the.tools]);
        const post = await the.post("success");
        expect(post).toMatchObject({
          exitCode,
          log: expect.stringMatching(new RegExp(`^${level}The cluster was not deleted.*$`)),
        });
      },
    );
  });
}
