import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { execa } from "execa";
import { CONFIG_FILE, CONTROL_PLANE, EDITED_FILE, MISTYPED_FILE } from "./model.ts";

const VOLUME = "/var/soak";
const AROUND_MOUNT = "/var/soak-around-mount";
/** Inside a second volume, where a careless rewind would empty it. */
const MOUNT = `${AROUND_MOUNT}/host`;
const EDITED_MOUNT = "/edited";
const GATE = "APIResponseCompression";
const HOST_FOLDER = join(dirname(CONFIG_FILE), "mounted");
const HOST_FILE = join(HOST_FOLDER, "precious");

const storage = { accessModes: ["ReadWriteOnce"], storageClassName: "" };
const VOLUME_OBJECTS = Object.entries({ precious: VOLUME, "around-mount": AROUND_MOUNT }).flatMap(
  ([name, path]) => [
    {
      kind: "PersistentVolume",
      metadata: { name },
      spec: { ...storage, capacity: { storage: "1Mi" }, hostPath: { path } },
    },
    {
      kind: "PersistentVolumeClaim",
      metadata: { name },
      spec: { ...storage, volumeName: name, resources: { requests: { storage: "1Mi" } } },
    },
  ],
);

/** A number that is kept in an object, in a volume's file, and in a file of the host that a node mounts. */
export class Data {
  readonly #engine: string;
  #latest = 0;
  /** What the cluster should hold. It is behind the host's file after a rewind or a restore. */
  inCluster = 0;

  constructor(engine: string) {
    this.#engine = engine;
    mkdirSync(HOST_FOLDER, { recursive: true });
    const mount = { hostPath: HOST_FOLDER, containerPath: MOUNT };
    const node = { role: "control-plane", extraMounts: [mount] };
    const edited = {
      ...node,
      labels: { edited: "yes" },
      extraMounts: [mount, { ...mount, containerPath: EDITED_MOUNT }],
    };
    const mistyped = { kind: "ClusterConfiguration", apiServer: { extraArgs: { "no-such-flag": "true" } } };
    const configs = {
      [CONFIG_FILE]: { nodes: [node] },
      [EDITED_FILE]: { nodes: [edited], featureGates: { [GATE]: true } },
      [MISTYPED_FILE]: { nodes: [node], kubeadmConfigPatches: [JSON.stringify(mistyped)] },
    };
    for (const [file, fields] of Object.entries(configs))
      writeFileSync(
        file,
        JSON.stringify({ kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4", ...fields }),
      );
    writeFileSync(HOST_FILE, "0");
  }

  async write(): Promise<void> {
    this.inCluster = ++this.#latest;
    const text = String(this.#latest);
    const items = [{ kind: "ConfigMap", data: { text } }, ...VOLUME_OBJECTS].map((object) => ({
      apiVersion: "v1",
      metadata: { name: "precious" },
      ...object,
    }));
    await execa(this.#engine, ["exec", CONTROL_PLANE, "mkdir", "-p", VOLUME]);
    await Promise.all([
      execa("kubectl", ["apply", "--filename", "-"], {
        input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
      }),
      execa(this.#engine, ["exec", "-i", CONTROL_PLANE, "tee", `${VOLUME}/precious`, `${MOUNT}/precious`], {
        input: text,
      }),
    ]);
    await execa("kubectl", ["wait", "pvc", "--all", "--for=jsonpath={.status.phase}=Bound", "--timeout=3m"]);
  }

  /** The cluster must have all of the edits, or none. */
  async checkEdits(isEdited: boolean): Promise<void> {
    const succeeds = async (...argv: string[]): Promise<boolean> =>
      !(await execa(this.#engine, ["exec", CONTROL_PLANE, ...argv], { reject: false })).failed;
    const found = {
      mount: await succeeds("test", "-f", `${EDITED_MOUNT}/precious`),
      gate: await succeeds("pgrep", "--full", `^kube-apiserver .*${GATE}=true`),
      label: (await execa("kubectl", ["get", "nodes", "--selector=edited", "--output=name"])).stdout !== "",
    };
    expectEqual(found, { mount: isEdited, gate: isEdited, label: isEdited });
  }

  checkHost(): void {
    expectEqual({ host: readFileSync(HOST_FILE, "utf8") }, { host: String(this.#latest) });
  }

  async checkCluster(): Promise<void> {
    const inNode = async (folder: string): Promise<string> =>
      (await execa(this.#engine, ["exec", CONTROL_PLANE, "cat", `${folder}/precious`])).stdout;
    const [{ stdout: object }, volume, mounted] = await Promise.all([
      execa("kubectl", ["get", "configmap", "precious", "--output", "jsonpath={.data.text}"]),
      inNode(VOLUME),
      inNode(MOUNT),
    ]);
    const wanted = String(this.inCluster);
    expectEqual(
      { object, volume, mounted },
      { object: wanted, volume: wanted, mounted: String(this.#latest) },
    );
  }
}

function expectEqual(found: object, wanted: object): void {
  if (!isDeepStrictEqual(found, wanted))
    throw new Error(`data is wrong: expected ${JSON.stringify(wanted)} and found ${JSON.stringify(found)}`);
}
