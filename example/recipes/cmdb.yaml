# Looks a cluster up in an asset database (CMDB), retires the entry, and then tells the billing system.
#
# 1. Put the CMDB's token and the billing system's URL in the work namespace:
#      kubectl -n teardown-work create secret generic cmdb --from-literal=token=TOKEN
#      kubectl -n teardown-work create secret generic billing-hook --from-literal=url=https://billing.example.com/hooks/KEY
# 2. Apply this policy.
# 3. Run "kubectl teardown plan NAME" for a running cluster. It shows each request, with OUTPUT-ID in place of the ID.
#
# If the CMDB does not know the cluster, the step find blocks with OutputMissing. If that is no fault, add
# "when: has(steps.find.outputs.id)" to both retire and billing.
#
# If the CMDB lists two entries, find blocks with OutputInvalid. With the path .items[0].id, it would take the first.
#
# The tests run this policy against a stand-in for the two systems.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: cmdb
spec:
  selector:
    matchLabels: {cmdb: registered}
  steps:
  - name: find
    http:
      token: {secret: cmdb, shared: true}
      request:
        method: GET
        url: https://cmdb.example.com/clusters?uid=${cluster.uid}
      outputs:
        id: .items[*].id
  - name: retire
    dependsOn: [find]
    http:
      token: {secret: cmdb, shared: true}
      request:
        method: DELETE
        url: https://cmdb.example.com/clusters/${steps.find.outputs.id}
  - name: billing
    dependsOn: [retire]
    http:
      request:
        urlFrom: {secret: billing-hook}
        body: '{"cluster": "${cluster.namespace}/${cluster.name}", "id": "${steps.find.outputs.id}"}'
