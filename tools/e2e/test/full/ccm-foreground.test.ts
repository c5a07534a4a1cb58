import { describe, expect, test } from "vitest";
import { createCluster, eventually, inLab, program } from "../../src/index.ts";
import { CCM_BIN, managerPid, playground, startManager } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

const ccm = program(process.execPath, CCM_BIN);

describe.runIf(inLab)("kindred-ccm in the foreground (lab only: it would serve every cluster)", () => {
  test("finds a cluster on nerdctl unaided, hands it over, and follows it when it is recreated", async () => {
    const options = { name: "front", provider: "nerdctl" };
    const node = "front-control-plane";
    await using first = startManager(["--metrics-address", "19090"]);
    await using cluster = await createCluster(options);
    const web = await playground(cluster, "web");
    const host = await web.serve(node, {}, { "kindred/host-ports": "18080:80" });
    await eventually(() => ask({ host: "127.0.0.1", port: 18_080 }));
    await cluster.engine(["kill", ...(await web.containers())]);
    await eventually(() => Promise.all([ask({ host }), ask({ host: "127.0.0.1", port: 18_080 })]));

    const get = (path) => fetch(`http://127.0.0.1:19090${path}`).then((response) => response.text());
    await eventually(async () => {
      expect([await get("/healthz"), await get("/readyz")]).toEqual(["ok\n", "ok\n"]);
      expect(await get("/metrics")).toContain(
        'kindred_ccm_load_balancers{engine="nerdctl",cluster="front"} 1',
      );
    });
    const clash = await ccm(["--metrics-address", "19090"], { reject: false });
    expect(clash).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("Give --metrics-address a free port"),
    });

    await using second = startManager(["--cluster", "front"], { KIND_EXPERIMENTAL_PROVIDER: "nerdctl" });
    await eventually(async () => expect(second.log()).toContain("standing by"));
    expect(await managerPid(cluster)).toBe(first.pid);
    expect(await first.stop()).toBe(0);
    await eventually(async () => expect(await managerPid(cluster)).toBe(second.pid));

    await cluster.delete();
    await using again = await createCluster(options);
    expect(await (await playground(again, "web")).serve(node)).toBe(host);
  });

  test("an explicit engine never falls back", async () => {
    const { exitCode, stderr } = await ccm(["--provider", "dokcer"], { reject: false });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^ERROR: no provider named "dokcer" is installed\nChoose one of .*docker.*$/);
  });
});
