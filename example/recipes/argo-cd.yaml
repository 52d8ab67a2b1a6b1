# Deregisters a cluster from Argo CD, by deleting its Secret in Argo CD's namespace. If that Secret stays, Argo CD keeps
# the credentials, and keeps trying to reach the cluster.
#
# Argo CD has to run in the same cluster as the controller. If it runs elsewhere, call its API with an http step.
#
# 1. When you register a cluster, label its Secret with the UID of the cluster's object:
#      kubectl -n argocd label secret SECRET example.com/cluster-uid=UID
# 2. Add argo-cd-values.yaml to the chart's values.
# 3. Apply this policy.
# 4. Run "kubectl teardown plan NAME" for a running cluster. It has to list that cluster's Secret, and no other. If the
#    label is missing, the step finds nothing, and succeeds.
#
# Give your other policies "after: [argo-cd]". Argo CD then cannot create objects again while their steps delete them.
#
# The tests run this policy and its values against Secrets with Argo CD's label. They do not run Argo CD itself.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: argo-cd
spec:
  selector:
    matchLabels: {argocd: registered}
  steps:
  - name: deregister
    sweep:
      target: Host
      namespace: argocd
      resources: [secrets]
      selector:
        matchLabels:
          argocd.argoproj.io/secret-type: cluster
          example.com/cluster-uid: ${cluster.uid}
