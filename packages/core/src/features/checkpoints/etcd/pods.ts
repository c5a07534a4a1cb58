import { bodyOf, lookUp, METADATA, OBJECT, withField } from "./objects.ts";
import { Message } from "./protobuf.ts";

const SPEC = { volumes: 1, restartPolicy: 3, nodeName: 10 };
const VOLUME = { name: 1, source: 2 };
const SOURCE = { hostPath: 1, claim: 10, ephemeral: 29 };
const CLAIM_NAME = 1;
const HOST_PATH = 1;
const STATUS = { phase: 1, conditions: 2, containers: 8, qosClass: 9, initContainers: 10, podIPs: 12 };
const CONDITION = { type: 1, status: 2 };
const CONTAINER = { state: 2, lastState: 3, ready: 4, id: 8 };
const STATE = { waiting: 1, terminated: 3 };
const WAITING_REASON = 1;
/** The reasons for which a container waits while nothing is wrong. */
const STARTING = ["", "ContainerCreating", "PodInitializing"];
const POD_IP = 1;

/** What checkpoints need to know of a pod, as decoded from etcd. */
export interface StoredPod {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  /** The Node's name, which is empty until the pod is scheduled. */
  readonly node: string;
  readonly isPending: boolean;
  /** It is Pending, and a container cannot be made or an init container keeps failing. */
  readonly failsToStart: boolean;
  readonly isReady: boolean;
  readonly hasEnded: boolean;
  readonly hasSucceeded: boolean;
  /** Its containers are not started again once they have succeeded, as in a Job's pod. */
  readonly runsToAnEnd: boolean;
  readonly isOfJob: boolean;
  readonly isTerminating: boolean;
  /** It only shows a static pod, which the kubelet runs from a file. */
  readonly isMirror: boolean;
  /** The names of the PersistentVolumeClaims that it mounts. */
  readonly claims: readonly string[];
  readonly hostPaths: readonly string[];
  readonly containerIds: readonly string[];
  readonly addresses: readonly string[];
}

export function podOf(value: Buffer): StoredPod {
  const body = bodyOf(value);
  const metadata = body.message(OBJECT.metadata);
  const spec = body.message(OBJECT.spec);
  const status = body.message(OBJECT.status);
  const name = metadata.text(METADATA.name);
  const phase = status.text(STATUS.phase);
  const volumes = spec
    .messages(SPEC.volumes)
    .map((volume) => ({ name: volume.text(VOLUME.name), source: volume.message(VOLUME.source) }));
  const containers = status.messages(STATUS.containers);
  return {
    name,
    namespace: metadata.text(METADATA.namespace),
    uid: metadata.text(METADATA.uid),
    node: spec.text(SPEC.nodeName),
    isPending: phase === "Pending",
    failsToStart:
      phase === "Pending" && [...status.messages(STATUS.initContainers), ...containers].some(isFailing),
    isReady: status
      .messages(STATUS.conditions)
      .some((each) => each.text(CONDITION.type) === "Ready" && each.text(CONDITION.status) === "True"),
    hasEnded: phase === "Succeeded" || phase === "Failed",
    hasSucceeded: phase === "Succeeded",
    runsToAnEnd: ["Never", "OnFailure"].includes(spec.text(SPEC.restartPolicy)),
    isOfJob: lookUp(value, "labels", "job-name") !== undefined,
    isTerminating: metadata.get(METADATA.deletionTimestamp) !== undefined,
    isMirror: lookUp(value, "annotations", "kubernetes.io/config.mirror") !== undefined,
    claims: volumes.flatMap(({ name: volumeName, source }) => {
      if (source.get(SOURCE.ephemeral)) return `${name}-${volumeName}`;
      return source.message(SOURCE.claim).text(CLAIM_NAME) || [];
    }),
    hostPaths: volumes.flatMap(({ source }) => source.message(SOURCE.hostPath).text(HOST_PATH) || []),
    containerIds: containers.map((each) => each.text(CONTAINER.id).replace(/^.*\//, "")),
    addresses: status.messages(STATUS.podIPs).map((each) => each.text(POD_IP)),
  };
}

function isFailing(container: Message): boolean {
  const reason = container.message(CONTAINER.state).message(STATE.waiting).text(WAITING_REASON);
  const hasCrashed = container.message(CONTAINER.lastState).get(STATE.terminated) !== undefined;
  return !STARTING.includes(reason) || (hasCrashed && container.get(CONTAINER.ready)?.[0] !== 1);
}

/** The pod as it was before it first ran. With its old status, a kubelet would take its containers for lost. */
export function unstarted(value: Buffer): Buffer {
  const qosClass = bodyOf(value).message(OBJECT.status).get(STATUS.qosClass);
  const status = new Message().with(STATUS.phase, "Pending").with(STATUS.qosClass, qosClass);
  return withField(value, OBJECT.status, status.bytes);
}
