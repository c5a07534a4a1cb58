# The next two lines are markers that kind looks for.
# would you kindly template this file
# would you kindly patch this file
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kindnet
rules:
  - apiGroups: [""]
    resources: [namespaces, nodes, pods]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kindnet
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kindnet }
subjects:
  - { kind: ServiceAccount, name: kindnet, namespace: kube-system }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kindnet
  namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kindnet
  namespace: kube-system
  labels: { app: kindnet, k8s-app: kindnet, tier: node }
spec:
  selector:
    matchLabels: { app: kindnet }
  template:
    metadata:
      labels: { app: kindnet, k8s-app: kindnet, tier: node }
    spec:
      serviceAccountName: kindnet
      hostNetwork: true
      nodeSelector: { kubernetes.io/os: linux }
      tolerations:
        - operator: Exists
      containers:
        - name: kindnet-cni
          image: docker.io/kindest/kindnetd:lab
          env:
            - name: HOST_IP
              valueFrom:
                fieldRef: { fieldPath: status.hostIP }
            - name: POD_IP
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - name: POD_SUBNET
              # prettier-ignore
              value: {{ .PodSubnet }}
          resources:
            requests: { cpu: 100m, memory: 50Mi }
            limits: { memory: 50Mi }
          securityContext:
            capabilities:
              add: [NET_ADMIN, NET_RAW]
          volumeMounts:
            - { name: cni-cfg, mountPath: /etc/cni/net.d }
            - { name: xtables-lock, mountPath: /run/xtables.lock }
            - { name: lib-modules, mountPath: /lib/modules, readOnly: true }
      volumes:
        - name: cni-cfg
          hostPath: { path: /etc/cni/net.d }
        - name: xtables-lock
          hostPath: { path: /run/xtables.lock, type: FileOrCreate }
        - name: lib-modules
          hostPath: { path: /lib/modules }
