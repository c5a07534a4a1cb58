// How the API server lays its objects out in etcd. The numbers are those of Kubernetes' generated.proto
// files, which never change.
import { encodeField, Message } from "./protobuf.ts";

export const REGISTRY = "/registry/";

export const OBJECT = { metadata: 1, spec: 2, status: 3 };
export const METADATA = {
  name: 1,
  namespace: 3,
  uid: 5,
  deletionTimestamp: 9,
  labels: 11,
  annotations: 12,
  ownerReferences: 13,
  finalizers: 14,
  managedFields: 17,
};
const ENVELOPE = { type: 1, object: 2 };
const TYPE_API_VERSION = 1;
const OWNER_UID = 4;
const MAP_ENTRY = { key: 1, value: 2 };
const CONFIG_MAP_DATA = 2;
const MAGIC = Buffer.from("k8s\0");

/** Where a resource's folder in etcd is not its name in the API. */
const RENAMED = new Map([
  ["minions", "nodes"],
  ["controllers", "replicationcontrollers"],
  ["ingress", "ingresses"],
  ["services/specs", "services"],
  ["services/endpoints", "endpoints"],
]);

export interface Place {
  /** Such as `pods` or `example.com/widgets`. */
  readonly folder: string;
  /** As the API names it, without its group. */
  readonly resource: string;
  /** `NAME` or `NAMESPACE/NAME`. */
  readonly name: string;
}

export function placeOf(key: string): Place {
  const parts = key.slice(REGISTRY.length).split("/");
  const depth = parts[0] === "services" || parts[0]?.includes(".") ? 2 : 1;
  const folder = parts.slice(0, depth).join("/");
  return {
    folder,
    resource: RENAMED.get(folder) ?? parts[depth - 1] ?? "",
    name: parts.slice(depth).join("/"),
  };
}

export function isIn(folder: string, key: string): boolean {
  return key.startsWith(`${REGISTRY}${folder}/`);
}

export interface Identity {
  readonly apiVersion: string;
  readonly uid: string;
  readonly ownerUids: readonly string[];
  readonly isTerminating: boolean;
}

interface JsonObject {
  readonly apiVersion: string;
  readonly metadata: { uid: string; deletionTimestamp?: string; ownerReferences?: { uid: string }[] };
}

/** Built-in kinds are stored as protobuf, and custom ones as JSON. An encrypted one gives `undefined`. */
export function identityOf(value: Buffer): Identity | undefined {
  if (isProtobuf(value)) {
    const metadata = bodyOf(value).message(OBJECT.metadata);
    return {
      apiVersion: envelopeOf(value).message(ENVELOPE.type).text(TYPE_API_VERSION),
      uid: metadata.text(METADATA.uid),
      ownerUids: metadata.messages(METADATA.ownerReferences).map((owner) => owner.text(OWNER_UID)),
      isTerminating: metadata.get(METADATA.deletionTimestamp) !== undefined,
    };
  }
  if (value.toString("latin1", 0, 1) !== "{") return undefined;
  const { apiVersion, metadata } = JSON.parse(value.toString()) as JsonObject;
  const ownerUids = metadata.ownerReferences?.map(({ uid }) => uid) ?? [];
  return { apiVersion, uid: metadata.uid, ownerUids, isTerminating: Boolean(metadata.deletionTimestamp) };
}

export function isProtobuf(value: Buffer): boolean {
  return value.subarray(0, MAGIC.length).equals(MAGIC);
}

function envelopeOf(value: Buffer): Message {
  return new Message(isProtobuf(value) ? value.subarray(MAGIC.length) : undefined);
}

/** The fields of a built-in object. Any other has none. */
export function bodyOf(value: Buffer): Message {
  return envelopeOf(value).message(ENVELOPE.object);
}

/** A built-in object with one of its top fields replaced. */
export function withField(value: Buffer, number: number, payload: Buffer | undefined): Buffer {
  return withBody(value, bodyOf(value).with(number, payload).bytes);
}

function withBody(value: Buffer, body: Buffer): Buffer {
  return Buffer.concat([MAGIC, envelopeOf(value).with(ENVELOPE.object, body).bytes]);
}

/** Looks a key up in the labels or annotations of a built-in object. */
export function lookUp(value: Buffer, map: "labels" | "annotations", key: string): string | undefined {
  const entries = bodyOf(value).message(OBJECT.metadata).messages(METADATA[map]);
  return entries.find((entry) => entry.text(MAP_ENTRY.key) === key)?.text(MAP_ENTRY.value);
}

/** An entry of a map field, such as an annotation. Of two with the same key, the later one counts. */
export function mapEntry(field: number, key: string, value: string): Buffer {
  return encodeField(
    field,
    Buffer.concat([encodeField(MAP_ENTRY.key, key), encodeField(MAP_ENTRY.value, value)]),
  );
}

/** A ConfigMap with the text under one key edited. */
export function withEditedText(value: Buffer, key: string, edit: (text: string) => string): Buffer {
  const body = bodyOf(value);
  const entries = body.messages(CONFIG_MAP_DATA).map((entry) => {
    const [name, text] = [entry.text(MAP_ENTRY.key), entry.text(MAP_ENTRY.value)];
    return mapEntry(CONFIG_MAP_DATA, name, name === key ? edit(text) : text);
  });
  const rest = body.with(OBJECT.metadata, undefined).with(CONFIG_MAP_DATA, undefined);
  const metadata = new Message().with(OBJECT.metadata, body.get(OBJECT.metadata));
  return withBody(value, Buffer.concat([metadata.bytes, ...entries, rest.bytes]));
}
