# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a8ddf0073f1859cb4d55992f2d8041f6
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/web", "kubernetes.io/service-ip":"34.76.0.2"}'
    destinationRanges:
    - 34.76.0.2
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
      - "10256"
    description: '{"kubernetes.io/cluster-id":"a5b002f52742f4e3"}'
    destinationRanges:
    - 34.76.0.2
    name: k8s-a5b002f52742f4e3-node-http-hc
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 130.211.0.0/22
    - 209.85.152.0/22
    - 209.85.204.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    checkIntervalSec: 8
    description: '{"kubernetes.io/service-name":"k8s-a5b002f52742f4e3-node"}'
    healthyThreshold: 1
    name: k8s-a5b002f52742f4e3-node
    port: 10256
    requestPath: /healthz
    timeoutSec: 1
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/global/httpHealthChecks
- body:
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/httpHealthChecks/k8s-a5b002f52742f4e3-node
    instances:
    - /zones/europe-west1-b/instances/shoot--shop--prod-worker-z1-5d8f7-x2k4p
    name: a8ddf0073f1859cb4d55992f2d8041f6
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/targetPools
- body:
    IPAddress: 34.76.0.2
    IPProtocol: TCP
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a8ddf0073f1859cb4d55992f2d8041f6
    networkTier: PREMIUM
    portRange: 443-443
    target: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/targetPools/a8ddf0073f1859cb4d55992f2d8041f6
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a8ddf0073f1859cb4d55992f2d8041f6
- body:
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: a667f1bf8031f336721621edff57b22e
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/api", "kubernetes.io/service-ip":"34.76.0.3"}'
    destinationRanges:
    - 34.76.0.3
    name: k8s-fw-a667f1bf8031f336721621edff57b22e
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    description: '{"kubernetes.io/service-name":"shop/api"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/httpHealthChecks/k8s-a5b002f52742f4e3-node
    instances:
    - /zones/europe-west1-b/instances/shoot--shop--prod-worker-z1-5d8f7-x2k4p
    name: a667f1bf8031f336721621edff57b22e
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/targetPools
- body:
    IPAddress: 34.76.0.3
    IPProtocol: TCP
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: a667f1bf8031f336721621edff57b22e
    networkTier: PREMIUM
    portRange: 443-443
    target: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/targetPools/a667f1bf8031f336721621edff57b22e
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a667f1bf8031f336721621edff57b22e
- body:
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a12be43138cf0abc7e1403f7fd844518
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/web", "kubernetes.io/service-ip":"34.76.0.4"}'
    destinationRanges:
    - 34.76.0.4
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
      - "10256"
    description: '{"kubernetes.io/cluster-id":"2c0bafdcfccff56b"}'
    destinationRanges:
    - 34.76.0.4
    name: k8s-2c0bafdcfccff56b-node-http-hc
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 130.211.0.0/22
    - 209.85.152.0/22
    - 209.85.204.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    checkIntervalSec: 8
    description: '{"kubernetes.io/service-name":"k8s-2c0bafdcfccff56b-node"}'
    healthyThreshold: 1
    name: k8s-2c0bafdcfccff56b-node
    port: 10256
    requestPath: /healthz
    timeoutSec: 1
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/global/httpHealthChecks
- body:
    description: '{"kubernetes.io/service-name":"shop/web"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/httpHealthChecks/k8s-2c0bafdcfccff56b-node
    instances:
    - /zones/europe-west1-b/instances/shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
    name: a12be43138cf0abc7e1403f7fd844518
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/targetPools
- body:
    IPAddress: 34.76.0.4
    IPProtocol: TCP
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a12be43138cf0abc7e1403f7fd844518
    networkTier: PREMIUM
    portRange: 443-443
    target: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/targetPools/a12be43138cf0abc7e1403f7fd844518
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a12be43138cf0abc7e1403f7fd844518
- body:
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: af5e7d167b14dcbbee185617a0d0785b
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "443"
    description: '{"kubernetes.io/service-name":"shop/api", "kubernetes.io/service-ip":"34.76.0.5"}'
    destinationRanges:
    - 34.76.0.5
    name: k8s-fw-af5e7d167b14dcbbee185617a0d0785b
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    description: '{"kubernetes.io/service-name":"shop/api"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/httpHealthChecks/k8s-2c0bafdcfccff56b-node
    instances:
    - /zones/europe-west1-b/instances/shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
    name: af5e7d167b14dcbbee185617a0d0785b
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/targetPools
- body:
    IPAddress: 34.76.0.5
    IPProtocol: TCP
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: af5e7d167b14dcbbee185617a0d0785b
    networkTier: PREMIUM
    portRange: 443-443
    target: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/targetPools/af5e7d167b14dcbbee185617a0d0785b
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/af5e7d167b14dcbbee185617a0d0785b
deleted:
- global/firewalls/k8s-a5b002f52742f4e3-node-http-hc
- global/firewalls/k8s-fw-a667f1bf8031f336721621edff57b22e
- global/firewalls/k8s-fw-a8ddf0073f1859cb4d55992f2d8041f6
- global/httpHealthChecks/k8s-a5b002f52742f4e3-node
- regions/europe-west1/forwardingRules/a667f1bf8031f336721621edff57b22e
- regions/europe-west1/forwardingRules/a8ddf0073f1859cb4d55992f2d8041f6
- regions/europe-west1/targetPools/a667f1bf8031f336721621edff57b22e
- regions/europe-west1/targetPools/a8ddf0073f1859cb4d55992f2d8041f6
