apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: teams.example.com
spec:
  group: example.com
  scope: Cluster
  names: { kind: Team, plural: teams }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [pods]
              properties:
                pods: { type: integer, minimum: 0 }
