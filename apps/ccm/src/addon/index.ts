// The CLI loads this for many commands, so it must stay small and never import the Kubernetes client.
import { readFile, rm } from "node:fs/promises";
import { type Addon, type AddonContext, OWNER_LABEL } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { withVariables } from "@kindred/core/provider";
import { SERVICE_LABEL } from "../balancer/labels.ts";
import { isListening, requestStop } from "./control.ts";
import { filesOf } from "./files.ts";
import { startManager } from "./process.ts";
import { schema, type Settings } from "./settings.ts";

/** Kubelets are not told of the cloud provider, so that no node ever waits for a process on the host. */
export default function cloudProvider(): Addon<Settings> {
  return {
    key: "cloudProvider",
    schema,
    flags: [
      {
        usage: "--cloud-provider",
        description: "run kindred-ccm, which serves LoadBalancer Services",
        settings: () => true,
      },
    ],
    needs: ({ settings }) => ({ engineImages: settings === true || !settings.image ? [] : [settings.image] }),
    async prepare(context) {
      await (await import("./provider-check.ts")).checkProvider(context);
      return [];
    },
    steps: [{ id: "cloud-provider", title: "Starting the cloud provider", needs: ["api"], run: start }],
    start,
    // The manager does not outlive a restart of the host, and no balancer comes back without it.
    rewinding: start,
    stop,
    async update(context) {
      await requestStop((await filesOf(context)).socket);
      await start(context);
    },
    async uninstall(context) {
      await requestStop((await filesOf(context)).socket);
      await (await import("./uninstall.ts")).releaseServices(context);
    },
    async check(context) {
      if (await isListening((await filesOf(context)).socket))
        return [{ id: "cloud", status: "ok", message: "The cloud provider runs" }];
      const remedy = `kindred start cluster --name ${context.cluster.name}`;
      return [{ id: "cloud", status: "failed", message: "The cloud provider does not run", remedy }];
    },
    async remove(context) {
      const { socket, log } = await filesOf(context);
      await requestStop(socket);
      await rm(log, { force: true });
      if (process.platform !== "win32") await rm(socket, { force: true });
    },
    async logs(context): Promise<Record<string, string>> {
      const log = await readFile((await filesOf(context)).log, "utf8").catch(ignoring("ENOENT"));
      return log === undefined ? {} : { "kindred-ccm.log": log };
    },
  };
}

async function start(context: AddonContext<Settings>): Promise<void> {
  const { settings, provider, cluster } = context;
  const { publishPorts, listenAddress, image } = settings === true ? {} : settings;
  const args = [
    `--provider=${provider.name}`,
    `--cluster=${cluster.name}`,
    ...(publishPorts ? ["--enable-lb-port-mapping"] : []),
    ...(listenAddress ? [`--lb-listen-address=${listenAddress}`] : []),
    ...(image ? [`--lb-image=${image}`] : []),
  ];
  // The manager keeps to this engine, whatever becomes the user's default.
  const env = withVariables(context.env, (await provider.locate?.(context))?.variables);
  await startManager(await filesOf(context), args, { ...context, env });
}

/** The balancers stop too, which frees their host ports. The next manager starts them. */
async function stop(context: AddonContext<Settings>): Promise<void> {
  const { provider, cluster, signal } = context;
  await requestStop((await filesOf(context)).socket);
  const helpers = await provider.containers.list(
    { [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" },
    { signal },
  );
  await Promise.all(helpers.map(({ id }) => provider.containers.stop(id, { signal, graceSeconds: 0 })));
}
