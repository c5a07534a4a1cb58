// Written from the config's JSON Schema by `pnpm docs:generate`.
/* eslint-disable @typescript-eslint/no-redundant-type-constituents -- the schema lets any addon be false */

export interface ClusterFields {
  kind?: "Cluster";
  apiVersion?: "kind.x-k8s.io/v1alpha4";
  /**
   * The cluster's name. Defaults to kind.
   */
  name?: string;
  /**
   * Defaults to one control plane.
   *
   * @maxItems 200
   */
  nodes?:
    | ({
        /**
         * Defaults to control-plane.
         */
        role?: "control-plane" | "worker";
        /**
         * The node image, which decides the Kubernetes version.
         */
        image?: string;
        /**
         * Labels for the Kubernetes node.
         */
        labels?: {
          [k: string]: string | number | boolean | null;
        } | null;
        /**
         * Host paths to mount in the node.
         */
        extraMounts?:
          | ({
              /**
               * A file or directory on the host, absolute or relative to the working directory.
               */
              hostPath?: string;
              /**
               * Its absolute path in the node.
               */
              containerPath?: string;
              /**
               * Keeps the node from changing it.
               */
              readOnly?: boolean;
              /**
               * Relabels it for SELinux.
               */
              selinuxRelabel?: boolean;
              /**
               * Which way mounts below it are shared.
               */
              propagation?: "None" | "HostToContainer" | "Bidirectional";
            } | null)[]
          | null;
        /**
         * Ports of the node to publish on the host.
         */
        extraPortMappings?:
          | ({
              /**
               * The port on the node.
               */
              containerPort?: number;
              /**
               * The port on the host. 0 picks a free one; -1 lets the engine pick.
               */
              hostPort?: number;
              /**
               * The host address to listen on. Defaults to all of them.
               */
              listenAddress?: string;
              /**
               * Defaults to TCP.
               */
              protocol?: "TCP" | "UDP" | "SCTP";
            } | null)[]
          | null;
        /**
         * YAML merge patches for kubeadm's documents, each of which names its target by kind.
         */
        kubeadmConfigPatches?: string[] | null;
        /**
         * JSON patches for kubeadm's documents, applied after the merge patches.
         */
        kubeadmConfigPatchesJSON6902?:
          | ({
              group?: string;
              version?: string;
              kind?: string;
              patch?: string;
            } | null)[]
          | null;
      } | null)[]
    | null;
  /**
   * The cluster's addresses and its pod network.
   */
  networking?: {
    /**
     * Defaults to ipv4.
     */
    ipFamily?: "ipv4" | "ipv6" | "dual";
    /**
     * The host address of the API server. Defaults to the loopback address.
     */
    apiServerAddress?: string;
    /**
     * The host port of the API server. 0 picks a free one; -1 lets the engine pick.
     */
    apiServerPort?: number;
    /**
     * The CIDR for pods. With dual stack, two joined by a comma.
     */
    podSubnet?: string;
    /**
     * The CIDR for services. With dual stack, two joined by a comma.
     */
    serviceSubnet?: string;
    /**
     * Leaves it to you to install a pod network.
     */
    disableDefaultCNI?: boolean;
    /**
     * Defaults to iptables.
     */
    kubeProxyMode?: "iptables" | "ipvs" | "nftables" | "none";
    /**
     * The nodes' DNS search domains. An empty list clears the host's.
     */
    dnsSearch?: string[] | null;
  } | null;
  /**
   * Feature gates for every Kubernetes component.
   */
  featureGates?: {
    [k: string]: boolean;
  } | null;
  /**
   * API groups to turn on or off in the API server.
   */
  runtimeConfig?: {
    [k: string]: string | number | boolean | null;
  } | null;
  /**
   * YAML merge patches for kubeadm's documents, each of which names its target by kind.
   */
  kubeadmConfigPatches?: string[] | null;
  /**
   * JSON patches for kubeadm's documents, applied after the merge patches.
   */
  kubeadmConfigPatchesJSON6902?:
    | ({
        group?: string;
        version?: string;
        kind?: string;
        patch?: string;
      } | null)[]
    | null;
  /**
   * TOML merge patches for containerd's config.
   */
  containerdConfigPatches?: string[] | null;
  /**
   * JSON patches for containerd's config, applied after the merge patches.
   */
  containerdConfigPatchesJSON6902?: string[] | null;
}

/**
 * Gives LoadBalancer Services an address.
 */
export type CloudProvider =
  | true
  | {
      /**
       * Publishes every Service's ports on the host.
       */
      publishPorts?: boolean;
      /**
       * The address that ports are published on.
       */
      listenAddress?: string;
      /**
       * The image of load balancers. Defaults to the node image.
       */
      image?: string;
    };
/**
 * Ingress and Gateway API on the host's loopback.
 */
export type Ingress =
  | boolean
  | {
      /**
       * The host's port for HTTP: 80, or 8080 where that is closed. 0 picks a free one.
       */
      httpPort?: number;
      /**
       * The host's port for HTTPS: 443, or 8443 where that is closed. 0 picks a free one.
       */
      httpsPort?: number;
      /**
       * The address that the two ports are opened on. By default, loopback.
       */
      listenAddress?: string;
      /**
       * Domains beside localhost whose hosts get a certificate.
       *
       * @maxItems 100
       */
      domains?: string[];
      /**
       * The PEM files of your own CA, which then signs the ingress's certificate.
       */
      ca?: {
        certificate: string;
        key: string;
      };
      /**
       * Install the Gateway API's CRDs, and serve its routes.
       */
      gatewayApi?: boolean;
      /**
       * A file or URL with a copy of the Gateway API's standard-install.yaml.
       */
      gatewayApiCrds?: string;
      /**
       * An image of Traefik 3.7.
       */
      image?: string;
    };
/**
 * A local image registry, shared by clusters.
 */
export type Registry =
  | boolean
  | {
      /**
       * The port on loopback.
       */
      port?: number;
      /**
       * The login that pushes and pulls must present.
       */
      auth?: {
        username: string;
        password: string;
      };
      /**
       * Registries to keep a pull-through cache of.
       */
      mirrors?: string[];
    };
/**
 * Kubelet image credential providers to install on every node.
 */
export type CredentialProviders = {
  /**
   * The plugin, relative to the working directory.
   */
  path: string;
  /**
   * Its file name on the nodes. Defaults to the last part of path.
   */
  name?: string;
  /**
   * @minItems 1
   */
  matchImages: string[];
  apiVersion?:
    | "credentialprovider.kubelet.k8s.io/v1"
    | "credentialprovider.kubelet.k8s.io/v1beta1"
    | "credentialprovider.kubelet.k8s.io/v1alpha1";
  defaultCacheDuration?: string;
  args?: string[];
  env?: {
    name: string;
    value: string;
  }[];
  tokenAttributes?: {
    serviceAccountTokenAudience: string;
    cacheType: "Token" | "ServiceAccount";
    requireServiceAccount: boolean;
    requiredServiceAccountAnnotationKeys?: string[];
    optionalServiceAccountAnnotationKeys?: string[];
  };
}[];
/**
 * metrics-server, for `kubectl top` and autoscalers.
 */
export type Metrics =
  | boolean
  | {
      /**
       * An image of metrics-server 0.7 or later.
       */
      image?: string;
    };
/**
 * The StorageClass `shared`, whose volumes pods on all nodes can write.
 */
export type SharedStorage = boolean;

export interface ExtensionFields {
  /**
   * The container network that the nodes join.
   */
  network?: {
    /**
     * Defaults to kind.
     */
    name?: string;
    /**
     * Its CIDR, or one of each IP family joined by a comma. By default a free one is picked.
     */
    subnet?: string;
  } | null;
  /**
   * Whether the engine starts the nodes again, as after a reboot.
   */
  restartPolicy?: "always" | "never";
  /**
   * Sets the cluster up as kind does, with no tuned setting and no reordered work.
   */
  plain?: boolean;
  /**
   * Runs only the control plane and its controllers, with no Node.
   */
  apiOnly?: boolean;
  /**
   * Unpacks images once, and shares them among nodes and later clusters.
   */
  imageCache?: boolean;
  /**
   * CPU and memory limits, by role or by a node's name.
   */
  resources?: {
    [k: string]: {
      /**
       * In cores, such as 2 or 500m.
       */
      cpus?: string | number;
      /**
       * Such as 2Gi.
       */
      memory?: string | number;
    } | null;
  } | null;
  /**
   * Devices of the engine's machine, as paths or CDI names, by role or by a node's name.
   */
  devices?: {
    [k: string]: string[] | null;
  } | null;
  /**
   * NVIDIA GPUs for every node: all, a count, or a list such as device=0,2.
   */
  gpus?: string | number | boolean;
  /**
   * Files, folders and URLs to apply before the create returns.
   */
  manifests?: string[] | null;
  /**
   * Images and image archives to put on every node before the create returns.
   */
  images?: string[] | null;
  /**
   * Files of certificates that nodes and registry caches trust.
   */
  caCertificates?: string[] | null;
  cloudProvider?: false | CloudProvider;
  ingress?: false | Ingress;
  registry?: false | Registry;
  credentialProviders?: false | CredentialProviders;
  simulatedNodes?: false | SimulatedNodes;
  metrics?: false | Metrics;
  sharedStorage?: false | SharedStorage;
}
export interface SimulatedNodes {
  /**
   * How many simulated nodes to make
   */
  replicas: number;
  /**
   * Each node's CPU (default 32)
   */
  cpu?: string | number;
  /**
   * Each node's memory (default 256Gi)
   */
  memory?: string | number;
  /**
   * How many pods fit on each node (default 110)
   */
  pods?: number;
  /**
   * More labels for each node
   */
  labels?: {
    [k: string]: string | number | boolean;
  };
  /**
   * The kwok controller's image
   */
  image?: string;
}
