import { expect } from "vitest";
import { buildNote, readNote } from "../../src/images.ts";
import { BUSYBOX_IMAGE, engineContents, kindred, program, type TestCluster } from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";

export const { LAB_BASE_IMAGE, LAB_SERVER_TARBALL } = process.env;
export const BUILT = "built.test/node:dev";
const NOTE = "preloaded:1";

export const build = (provider, args, options = {}) =>
  kindred(["build", "node-image", "--provider", provider, ...args], options);

/** Builds from the lab's tarball, with an image that is then nowhere else, and a CA. Resolves with the CA. */
export async function buildWithExtras(provider, further = []) {
  const engine = program(provider);
  const ca = await privateCa(["any.test"]);
  // nerdctl cannot build in the lab, so it is handed docker's image.
  await buildNote(program(provider === "podman" ? provider : "docker"), NOTE, "built in");
  if (provider === "nerdctl") await program("sh", "-c")([`docker save ${NOTE} | nerdctl load`]);
  const before = await engineContents(provider);
  const preloads = [NOTE, BUSYBOX_IMAGE, ...further].join("\n");
  const args = [LAB_SERVER_TARBALL, "--base-image", LAB_BASE_IMAGE, "--image", BUILT];
  const env = {
    HTTPS_PROXY: "http://user:secret@127.0.0.1:1",
    https_proxy: "http://user:secret@127.0.0.1:1",
  };
  await build(provider, [...args, "--preload", preloads, "--ca-certificate", ca.pemPath], { env });
  expect(await engineContents(provider)).toEqual(before);
  const { stdout } = await engine([
    "image",
    "inspect",
    ...(provider === "nerdctl" ? ["--mode=native"] : []),
    BUILT,
  ]);
  expect(stdout).toContain('"StopSignal": "SIGRTMIN+3"');
  expect(stdout).not.toContain("secret");
  await engine(["rmi", NOTE, ...further]);
  return ca;
}

export async function expectBuiltIn(cluster: TestCluster, ca) {
  const node = `${cluster.name}-control-plane`;
  expect(await readNote(cluster, NOTE, "control-plane")).toBe("built in");
  const { stdout } = await cluster.engine(["exec", node, "cat", "/etc/ssl/certs/ca-certificates.crt"]);
  expect(stdout).toContain(ca.pem.trim());

  // The manifests are kindred's own.
  const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  const script = "nslookup kubernetes.default.svc.cluster.local && touch /data/file";
  const container = {
    name: "main",
    image: BUSYBOX_IMAGE,
    command: ["sh", "-c", script],
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  };
  const volumes = [{ name: "data", ephemeral: { volumeClaimTemplate: { spec: claim } } }];
  await cluster.apply({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "writer" },
    spec: { restartPolicy: "OnFailure", containers: [container], volumes },
  });
  await cluster.kubectl(["wait", "pod/writer", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=2m"]);
  const provisioner = "system:serviceaccount:local-path-storage:local-path-provisioner-service-account";
  const question = ["auth", "can-i", "create", "pods", "--namespace=kube-system", `--as=${provisioner}`];
  expect((await cluster.kubectl(question, { reject: false })).stdout).toBe("no");
}
