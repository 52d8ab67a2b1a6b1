# A cluster that policy-dns.yaml matches, with a choice of its owner's.
apiVersion: example.com/v1
kind: DemoCluster
metadata:
  name: playground
  namespace: default
  labels: {dns: managed}
  annotations:
    teardown.extensions.gardener.cloud/config: |
      policies:
      - name: dns
        parameters: {zone: example.org}
