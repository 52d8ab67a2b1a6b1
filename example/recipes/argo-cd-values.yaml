# Chart values for argo-cd.yaml. The chart creates a Role in the namespace argocd, which has to exist.
# The Role covers all Secrets there, also those of repositories. The sweep asks only for their metadata.
hostSweep:
  rules:
  - namespace: argocd
    apiGroups: [""]
    resources: [secrets]
