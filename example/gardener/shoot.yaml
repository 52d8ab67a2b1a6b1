# Add spec.extensions to a Shoot of yours. The rest is the least that a workerless Shoot needs.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: playground
  namespace: garden-dev
  labels: {dns: managed}
spec:
  cloudProfile: {name: local}
  region: local
  provider: {type: local}
  extensions:
  - type: teardown
    # Optional: the owner's choices among what the operator's policies offer.
    providerConfig:
      apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      kind: TeardownConfig
      policies:
      - name: dns
        parameters: {zone: example.org}
