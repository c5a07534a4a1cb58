import { renameKubeconfig } from "../../../src/kernel/kubeconfig/admin.ts";

const base64 = (text: string) => Buffer.from(text).toString("base64");

/** Synthetic, in the shape of the admin.conf that kubeadm writes. */
export const ADMIN_CONF = `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: ${base64("the ca")}
    server: https://dev-control-plane:6443
  name: dev
contexts:
- context:
    cluster: dev
    user: kubernetes-admin
  name: kubernetes-admin@dev
current-context: kubernetes-admin@dev
kind: Config
users:
- name: kubernetes-admin
  user:
    client-certificate-data: ${base64("the certificate")}
    client-key-data: ${base64("the key")}
`;

export const kubeconfigOf = (cluster: string, server = "https://127.0.0.1:6443") =>
  renameKubeconfig(ADMIN_CONF, { cluster, server });

export const WORK = `# Managed by nobody
apiVersion: v1
kind: Config
current-context: work   # the usual one
clusters:
  # production
  - name: work
    cluster: {server: "https://work.example",   unknown: 007}
  # end of clusters

contexts:
  - name: work
    context: {cluster: work, user: work}
users:
  - name: work
    user:
      token: 'hunter2'
      note: |
        text
        # not a comment
# the end
`;
