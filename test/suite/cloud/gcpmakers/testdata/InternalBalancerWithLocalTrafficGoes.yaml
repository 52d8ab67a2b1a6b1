# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    name: k8s-ig--a5b002f52742f4e3
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups
- body:
    instances:
    - instance: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/instances/shoot--shop--prod-worker-z1-5d8f7-x2k4p
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups/k8s-ig--a5b002f52742f4e3/addInstances
- body:
    checkIntervalSec: 8
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 32000
      requestPath: /healthz
    name: a8ddf0073f1859cb4d55992f2d8041f6
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/global/healthChecks
- body:
    addressType: INTERNAL
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a8ddf0073f1859cb4d55992f2d8041f6
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    backends:
    - group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups/k8s-ig--a5b002f52742f4e3
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/a8ddf0073f1859cb4d55992f2d8041f6
    loadBalancingScheme: INTERNAL
    name: a8ddf0073f1859cb4d55992f2d8041f6
    protocol: TCP
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    IPAddress: 10.76.0.2
    IPProtocol: TCP
    backendService: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/a8ddf0073f1859cb4d55992f2d8041f6
    description: '{"kubernetes.io/service-name":"shop/web"}'
    loadBalancingScheme: INTERNAL
    name: a8ddf0073f1859cb4d55992f2d8041f6
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    ports:
    - "443"
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/web", "kubernetes.io/service-ip":"10.76.0.2"}'
    destinationRanges:
    - 10.76.0.2
    name: k8s-fw-a8ddf0073f1859cb4d55992f2d8041f6
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "32000"
    name: a8ddf0073f1859cb4d55992f2d8041f6-hc
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 130.211.0.0/22
    - 209.85.152.0/22
    - 209.85.204.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a8ddf0073f1859cb4d55992f2d8041f6
- body:
    name: k8s-ig--2c0bafdcfccff56b
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups
- body:
    instances:
    - instance: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/instances/shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups/k8s-ig--2c0bafdcfccff56b/addInstances
- body:
    checkIntervalSec: 8
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 32000
      requestPath: /healthz
    name: a12be43138cf0abc7e1403f7fd844518
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/global/healthChecks
- body:
    addressType: INTERNAL
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a12be43138cf0abc7e1403f7fd844518
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    backends:
    - group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/instanceGroups/k8s-ig--2c0bafdcfccff56b
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/a12be43138cf0abc7e1403f7fd844518
    loadBalancingScheme: INTERNAL
    name: a12be43138cf0abc7e1403f7fd844518
    protocol: TCP
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    IPAddress: 10.76.0.3
    IPProtocol: TCP
    backendService: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/a12be43138cf0abc7e1403f7fd844518
    description: '{"kubernetes.io/service-name":"shop/web"}'
    loadBalancingScheme: INTERNAL
    name: a12be43138cf0abc7e1403f7fd844518
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    ports:
    - "443"
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/web", "kubernetes.io/service-ip":"10.76.0.3"}'
    destinationRanges:
    - 10.76.0.3
    name: k8s-fw-a12be43138cf0abc7e1403f7fd844518
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "32000"
    name: a12be43138cf0abc7e1403f7fd844518-hc
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 130.211.0.0/22
    - 209.85.152.0/22
    - 209.85.204.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a12be43138cf0abc7e1403f7fd844518
deleted:
- global/firewalls/a8ddf0073f1859cb4d55992f2d8041f6-hc
- global/firewalls/k8s-fw-a8ddf0073f1859cb4d55992f2d8041f6
- global/healthChecks/a8ddf0073f1859cb4d55992f2d8041f6
- regions/europe-west1/backendServices/a8ddf0073f1859cb4d55992f2d8041f6
- regions/europe-west1/forwardingRules/a8ddf0073f1859cb4d55992f2d8041f6
- zones/europe-west1-b/instanceGroups/k8s-ig--a5b002f52742f4e3
