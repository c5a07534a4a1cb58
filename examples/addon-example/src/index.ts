import { type Addon, type AddonContext, type KubernetesObject, KindredError } from "@kindred/core";
import { poll, withDeadline } from "@kindred/core/addon";
import * as z from "zod";

const KEY = "hello";
const NODE_PORT = 8080;
const READY_LIMIT_MS = 120_000;
const DAEMON_SET = "/apis/apps/v1/namespaces/default/daemonsets/hello";

const schema = z.strictObject({
  port: z.int().min(1).max(65_535).default(8080),
  text: z.string().default("Hello from kindred"),
  image: z.string().default("docker.io/library/busybox:1.37"),
});
type Settings = z.infer<typeof schema>;

export default function hello(): Addon<Settings> {
  return {
    key: KEY,
    schema,
    needs: ({ settings }) => ({
      images: [settings.image],
      ports: [{ containerPort: NODE_PORT, hostPort: settings.port }],
    }),
    steps: [{ id: "serve", title: "Serving the hello page", needs: ["nodes"], run: serve }],
    flags: [
      {
        usage: "--hello [port]",
        description: "serve a page on this port of the host",
        settings: (port) => (port === undefined ? {} : { port: Number(port) }),
      },
    ],
    commands: [
      {
        path: "get hello",
        description: "Print the address of the hello page",
        takesCluster: true,
        async run({ cluster, signal, print }) {
          const settings = (await cluster.config({ signal }))?.extensions.addons[KEY] as Settings | undefined;
          if (!settings) {
            throw new KindredError("HELLO_ABSENT", `cluster "${cluster.name}" serves no hello page`, {
              remedy: "Turn it on with `kindred update cluster --hello`.",
            });
          }
          print(`http://127.0.0.1:${settings.port}/`);
        },
      },
    ],
  };
}

async function serve({ settings, cluster, signal }: AddonContext<Settings>): Promise<void> {
  const api = await cluster.api({ signal });
  await api.apply([server(settings)], { signal });
  const isServing = async (signal: AbortSignal): Promise<boolean> => {
    const { status } = (await api.request({ path: DAEMON_SET }, { signal })) as {
      status: { numberReady: number; desiredNumberScheduled: number };
    };
    return status.numberReady > 0 && status.numberReady === status.desiredNumberScheduled;
  };
  await withDeadline((signal) => poll(() => isServing(signal), { signal, intervalMs: 200 }), {
    signal,
    timeoutMs: READY_LIMIT_MS,
    expired: () =>
      new KindredError("NOT_READY", "the hello page is not served", {
        remedy: "Check that its image has httpd.",
      }),
  });
}

function server({ image, text }: Settings): KubernetesObject {
  const labels = { app: KEY };
  const script = `echo "$TEXT" >/tmp/index.html && exec httpd -f -h /tmp -p ${NODE_PORT}`;
  const container = {
    name: KEY,
    image,
    imagePullPolicy: "Never",
    command: ["sh", "-c", script],
    env: [{ name: "TEXT", value: text }],
    readinessProbe: { tcpSocket: { port: NODE_PORT }, periodSeconds: 1 },
  };
  const pod = { hostNetwork: true, tolerations: [{ operator: "Exists" }], containers: [container] };
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: KEY },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  };
}
