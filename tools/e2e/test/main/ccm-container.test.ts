import { afterEach, describe, expect, test } from "vitest";
import { eventually, inLab, podman, useCluster } from "../../src/index.ts";
import { playground, portsOn } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

describe.runIf(inLab)("the manager's image, with only podman.sock (lab only: needs the image built)", () => {
  const cluster = useCluster({ name: "socket", provider: "podman" });
  const socket = "/run/podman/podman.sock";
  const run = (name, ...options) =>
    podman([
      "run",
      "--detach",
      "--name",
      name,
      "--volume",
      `${socket}:${socket}`,
      ...options,
      process.env.LAB_CCM_IMAGE,
    ]);
  afterEach(() => podman(["rm", "--force", "--ignore", "ccm", "ccm-offline"]));

  test("gives a Service an address that answers from the host, and leaves it serving when stopped", async () => {
    await run("ccm", "--network", "kind");
    const web = await playground(cluster, "first");
    const host = await web.serve("socket-control-plane");
    expect((await eventually(() => ask({ host, protocol: "UDP" }))).pod).toBe("a");
    expect(await web.containers()).toHaveLength(1);

    await podman(["stop", "ccm"]);
    expect((await podman(["inspect", "--format", "{{.State.ExitCode}}", "ccm"])).stdout).toBe("0");
    expect((await ask({ host, limitMs: 30_000 })).pod).toBe("a");
  });

  test("with no network at all, it works through the socket and publishes the ports on loopback", async () => {
    await run("ccm-offline", "--network", "none");
    const first = await playground(cluster, "offline-first");
    await Promise.all([first.addServer("a", "socket-control-plane"), first.expose({ ports: portsOn(81) })]);
    await eventually(() => ask({ host: "127.0.0.1", port: 81 }));
    await eventually(async () =>
      expect((await first.service()).metadata.annotations["kindred/published"]).toBe(
        "81/TCP=127.0.0.1:81,81/UDP=127.0.0.1:81",
      ),
    );

    // Port 81 is now taken.
    const second = await playground(cluster, "offline-second");
    await Promise.all([second.addServer("b", "socket-control-plane"), second.expose({ ports: portsOn(81) })]);
    for (const protocol of ["TCP", "UDP"]) {
      await eventually(async () => {
        const published = (await second.service()).metadata.annotations["kindred/published"];
        const port = Number(new RegExp(`81/${protocol}=127.0.0.1:(\\d+)`).exec(published)[1]);
        expect((await ask({ host: "127.0.0.1", port, protocol })).pod).toBe("b");
      });
    }
  });
});
