import type { Options } from "./options.ts";

const TAGS: Readonly<Record<Options["suite"], string>> = {
  conformance: "[Conformance]",
  "load-balancers": "[Feature:LoadBalancer]",
  "credential-provider": "[Feature:KubeletCredentialProviders]",
};

/** Parts of names. These tests leave pods, Services, volumes and quotas behind if their namespaces are kept. */
const DIRTYING = [
  "Deployment RecreateDeployment should delete old pods and create new ones",
  "Job should create pods for an Indexed job",
  "ResourceQuota should be able to update and delete ResourceQuota",
  "Secrets should be consumable in multiple volumes in a pod",
  "Services should be able to create a functioning NodePort service",
  "EmptyDir wrapper volumes should not conflict",
];

/** Parts of names. These are short tests, which between them run every image. */
const QUICK = [
  // The API
  "API priority and fairness should support FlowSchema API operations",
  "AdmissionWebhook [Privileged:ClusterAdmin] should mutate configmap",
  "AggregatedDiscovery should support aggregated discovery interface for CRDs",
  "Aggregator Should be able to support the",
  "Certificates API [Privileged:ClusterAdmin] should support CSR API operations",
  "Discovery should validate PreferredVersion for each APIGroup",
  "Events should manage the lifecycle of an event",
  "Garbage collector should delete pods created by rc when not orphaning",
  "Namespaces [Serial] should ensure that all services are removed",
  "ResourceQuota should create a ResourceQuota and capture the life of a service",
  "ServiceAccounts should mount an API token into pods",
  "ServiceAccountIssuerDiscovery should support OIDC discovery",
  "ValidatingAdmissionPolicy [Privileged:ClusterAdmin] should validate against a Deployment",
  "Watchers should be able to start watching from a specific resource version",
  "Watchers should receive events on concurrent watches in same order",
  "should return chunks of results for list calls",
  // Workloads and nodes
  "Daemon set [Serial] should run and stop simple daemon",
  "Deployment should run the lifecycle of a Deployment",
  "Job should run a job to completion when tasks sometimes fail",
  "Kubectl logs logs should be able to retrieve and filter logs",
  "Pods should support remote command execution over websockets",
  "Update Demo should create and stop a replication controller",
  "Burst scaling should run to completion even with unhealthy pods",
  "should execute prestop exec hook properly",
  "should not allow privilege escalation when false",
  "should not write to root filesystem",
  "should run the container as unprivileged when false",
  // DNS
  "DNS should provide /etc/hosts entries for the cluster",
  "DNS should provide DNS for pods for Subdomain",
  "DNS should provide DNS for the cluster",
  "DNS should support configurable pod DNS nameservers",
  // Services
  "EndpointSlice should have Endpoints and EndpointSlices pointing to API Server",
  "HostPort validates that there is no conflict",
  "Pods should function for intra-pod communication: http",
  "Pods should function for node-pod communication: udp",
  "Proxy version v1 should proxy through a service and a pod",
  "Services should be able to change the type from ClusterIP to ExternalName",
  "Services should be able to create a functioning NodePort service",
  "Services should have session affinity work for service with type clusterIP",
  "Services should serve a basic endpoint from pods",
  // Volumes
  "[sig-storage] ConfigMap binary data should be reflected in volume",
  "EmptyDir volumes pod should support shared volumes between containers",
  "EmptyDir volumes should support (non-root,0644,tmpfs)",
  "PersistentVolumes CSI Conformance should run through the lifecycle of a PV and a PVC",
  "Projected combined should project all components",
  "Secrets should be consumable from pods in volume as non-root",
  "should support subpaths with secret pod",
  // Scheduling
  "LimitRange should create a LimitRange with defaults",
  "SchedulerPredicates [Serial] validates resource limits of pods that are allowed to run",
  "SchedulerPredicates [Serial] validates that NodeSelector is respected",
];
const FEWEST_QUICK = 40;

function named(parts: readonly string[], tests: readonly string[]): string[] {
  return tests.filter((test) => parts.some((part) => test.includes(part)));
}

function tagged(suite: Options["suite"], tests: readonly string[]): string[] {
  return [...new Set(named([TAGS[suite]], tests))].sort();
}

/** Of all the suite's tests, those that the options ask for. */
export function chooseTests(all: readonly string[], { suite, quick, focus, part }: Options): string[] {
  let tests = tagged(suite, all);
  if (quick) {
    tests = named(QUICK, tests);
    if (tests.length < FEWEST_QUICK)
      throw new Error(`This Kubernetes has only ${tests.length} of the tests of --quick. Update choose.ts.`);
  }
  // Neighbours take about as long as each other, so dealing them out makes even parts.
  tests = tests.filter((test) => focus.test(test)).filter((_, index) => index % part.of === part.number - 1);
  if (tests.length === 0) throw new Error("No test matches these options.");
  return tests;
}

export function dirtyingTests(all: readonly string[]): string[] {
  return named(DIRTYING, tagged("conformance", all));
}
