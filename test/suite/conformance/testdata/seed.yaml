# What gardenlet gives a seed.
apiVersion: v1
kind: Namespace
metadata: {name: garden}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: gardener-system-900}
value: 999998900
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: gardener-system-300}
value: 999998300
