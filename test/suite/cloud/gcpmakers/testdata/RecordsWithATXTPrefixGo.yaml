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
    additions:
    - name: owner-a.web.example.com.
      rrdatas:
      - '"heritage=external-dns,external-dns/owner=shoot--shop--prod,external-dns/resource=service/shop/a-web.example.com"'
      ttl: 300
      type: TXT
    - name: web.example.com.
      rrdatas:
      - 34.76.0.2
      ttl: 300
      type: A
  request: POST /dns/v1/projects/{project}/managedZones/example/changes
- body:
    additions:
    - name: a-other.example.com.
      rrdatas:
      - '"heritage=external-dns,external-dns/owner=shoot--shop--prod-2,external-dns/resource=service/shop/a-other.example.com"'
      ttl: 300
      type: TXT
    - name: other.example.com.
      rrdatas:
      - 192.0.2.1
      ttl: 300
      type: A
  request: POST /dns/v1/projects/{project}/managedZones/example/changes
deleted:
- global/firewalls/k8s-a5b002f52742f4e3-node-http-hc
- global/firewalls/k8s-fw-a8ddf0073f1859cb4d55992f2d8041f6
- global/httpHealthChecks/k8s-a5b002f52742f4e3-node
- records/owner-a.web.example.com./TXT
- records/web.example.com./A
- regions/europe-west1/forwardingRules/a8ddf0073f1859cb4d55992f2d8041f6
- regions/europe-west1/targetPools/a8ddf0073f1859cb4d55992f2d8041f6
