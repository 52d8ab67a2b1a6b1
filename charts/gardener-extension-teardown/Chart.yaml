apiVersion: v2
name: gardener-extension-teardown
description: Holds the deletion of a cluster until its cleanup is proven
type: application
version: 0.1.0-dev
appVersion: dev
# Scheduling gates and ValidatingAdmissionPolicies are stable from here on.
kubeVersion: ">=1.30.0-0"
