# A Shoot with workers, which does not name the extension. The test sets its provider.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {namespace: garden-dev}
spec:
  region: eu-west-1
  networking: {type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
  provider:
    workers: [{name: pool, minimum: 1, maximum: 1, machine: {type: small}}]
