# Removes the load balancers, disks and snapshots that a Shoot has left in AWS or OpenStack, and asks the cloud
# whether anything remains. The provider, the region, the cluster ID and the credentials are the Shoot's own.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: cloud
spec:
  kinds: [Shoot]
  selector:
    # Gardener labels each Shoot with its provider. For OpenStack, use .../openstack.
    matchLabels: {provider.extensions.gardener.cloud/aws: "true"}
  steps:
  - name: leaks
    cloud: {action: Delete}
