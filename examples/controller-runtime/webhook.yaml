# envtest replaces the Service by the URL of the test's own server.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mirror
webhooks:
  - name: mirror.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: { name: mirror, namespace: system, path: /mutate--v1-configmap }
    objectSelector:
      matchLabels: { example.com/mirror: "true" }
    rules:
      - { apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps] }
