// The fields of Kubernetes' objects that core reads, as the API's JSON has them.

export interface Metadata {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly ownerReferences?: readonly { readonly kind: string }[];
}

export interface NamespacedMetadata extends Metadata {
  readonly namespace: string;
}

export interface Conditions {
  readonly conditions?: readonly { type: string; status: string; lastHeartbeatTime?: string }[];
}

/** Kubernetes' Node, as against the container that runs it. */
export interface NodeObject {
  readonly metadata: Metadata;
  readonly spec?: {
    readonly taints?: readonly { readonly key: string }[];
    readonly podCIDRs?: readonly string[];
    readonly providerID?: string;
    readonly unschedulable?: boolean;
  };
  readonly status?: Conditions;
}

export interface Pod {
  readonly metadata: NamespacedMetadata;
  readonly spec: {
    readonly nodeName?: string;
    readonly containers: readonly PodContainer[];
    readonly initContainers?: readonly PodContainer[];
    readonly volumes?: readonly PodVolume[];
  };
  readonly status?: Conditions & {
    readonly phase?: string;
    readonly containerStatuses?: readonly { state?: { running?: { startedAt?: string } } }[];
  };
}

export interface PodContainer {
  readonly name: string;
  readonly image: string;
  readonly env?: readonly { valueFrom?: { configMapKeyRef?: DataReference; secretKeyRef?: DataReference } }[];
  readonly envFrom?: readonly { configMapRef?: DataReference; secretRef?: DataReference }[];
  readonly volumeMounts?: readonly {
    name: string;
    subPath?: string;
    subPathExpr?: string;
    readOnly?: boolean;
  }[];
}

export interface PodVolume extends DataSource {
  readonly name: string;
  readonly hostPath?: { readonly path: string };
  readonly projected?: { readonly sources?: readonly DataSource[] };
}

export interface DataSource {
  readonly configMap?: DataReference | undefined;
  readonly secret?: DataReference | undefined;
}

/** How a pod names a ConfigMap or a Secret. */
export interface DataReference {
  readonly name?: string;
  readonly secretName?: string;
  readonly optional?: boolean;
  readonly items?: readonly { readonly key: string; readonly path: string }[];
}

/** A ConfigMap or a Secret. */
export interface DataObject {
  readonly metadata: NamespacedMetadata;
  readonly type?: string;
  readonly data?: Readonly<Record<string, string>>;
  readonly binaryData?: Readonly<Record<string, string>>;
}

export interface Lease {
  readonly metadata: NamespacedMetadata;
  readonly spec: { readonly holderIdentity?: string; readonly renewTime?: string };
}

export interface NodeRequirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

export interface PersistentVolume {
  readonly metadata: Metadata;
  readonly spec: {
    readonly hostPath?: { readonly path: string };
    readonly local?: { readonly path: string };
    readonly nodeAffinity?: {
      required?: {
        nodeSelectorTerms: { matchExpressions?: NodeRequirement[]; matchFields?: NodeRequirement[] }[];
      };
    };
  };
}

/** The type of each resource's objects. */
export interface Resources {
  configmaps: DataObject;
  controllerrevisions: { metadata: NamespacedMetadata };
  daemonsets: { metadata: NamespacedMetadata };
  endpointslices: { endpoints?: readonly { conditions?: { ready?: boolean } }[] | null };
  events: { message?: string; involvedObject: { namespace: string; name: string; uid: string } };
  leases: Lease;
  nodes: NodeObject;
  persistentvolumeclaims: { metadata: NamespacedMetadata; spec: { volumeName?: string } };
  persistentvolumes: PersistentVolume;
  pods: Pod;
  secrets: DataObject;
  serviceaccounts: { metadata: NamespacedMetadata };
  services: { spec: { clusterIP: string } };
}
