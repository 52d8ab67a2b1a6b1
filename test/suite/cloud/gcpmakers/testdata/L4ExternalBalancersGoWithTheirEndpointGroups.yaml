# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: '{"cluster-uid":"0a657442-1498-d4ab-a8ef-501a46835c78","namespace":"shop","service-name":"web","port":"0"}'
    name: k8s2-x2m0svyg-shop-web-mr5jztgu
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    networkEndpointType: GCE_VM_IP
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-worker-z1-5d8f7-x2k4p
      ipAddress: 10.250.0.2
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-web-mr5jztgu/attachNetworkEndpoints
- body:
    checkIntervalSec: 8
    description: '{"networking.gke.io/service-name":"","networking.gke.io/api-version":"ga","networking.gke.io/resource-description":"This
      resource is shared by all L4 XLB Services using ExternalTrafficPolicy: Cluster."}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 10256
      requestPath: /healthz
    name: k8s2-x2m0svyg-l4-shared-hc
    region: europe-west1
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/regions/europe-west1/healthChecks
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "10256"
    description: '{"networking.gke.io/service-name":"","networking.gke.io/api-version":"ga","networking.gke.io/resource-description":"This
      resource is shared by all L4  Services using ExternalTrafficPolicy: Cluster."}'
    name: k8s2-x2m0svyg-l4-shared-hc-fw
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
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-x2m0svyg-l4-shared-hc
    loadBalancingScheme: EXTERNAL
    name: k8s2-x2m0svyg-shop-web-mr5jztgu
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: europe-west1
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    addressType: EXTERNAL
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a8ddf0073f1859cb4d55992f2d8041f6
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    IPAddress: 34.76.0.2
    IPProtocol: TCP
    backendService: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-web-mr5jztgu
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga","networking.gke.io/service-ip":"34.76.0.2"}'
    loadBalancingScheme: EXTERNAL
    name: a8ddf0073f1859cb4d55992f2d8041f6
    networkTier: PREMIUM
    portRange: 443-443
    region: europe-west1
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a8ddf0073f1859cb4d55992f2d8041f6
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "443"
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    name: k8s2-x2m0svyg-shop-web-mr5jztgu
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    backends:
    - balancingMode: CONNECTION
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-web-mr5jztgu
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-x2m0svyg-l4-shared-hc
    id: "7100000000000000012"
    loadBalancingScheme: EXTERNAL
    name: k8s2-x2m0svyg-shop-web-mr5jztgu
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-web-mr5jztgu
    sessionAffinity: NONE
  request: PUT /compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-web-mr5jztgu
- body:
    description: '{"cluster-uid":"0a657442-1498-d4ab-a8ef-501a46835c78","namespace":"shop","service-name":"api","port":"0"}'
    name: k8s2-x2m0svyg-shop-api-rpp65jxg
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    networkEndpointType: GCE_VM_IP
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-worker-z1-5d8f7-x2k4p
      ipAddress: 10.250.0.2
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-api-rpp65jxg/attachNetworkEndpoints
- body:
    checkIntervalSec: 3
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 32000
      requestPath: /healthz
    name: k8s2-x2m0svyg-shop-api-rpp65jxg
    region: europe-west1
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 2
  request: POST /compute/v1/projects/{project}/regions/europe-west1/healthChecks
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "32000"
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    name: k8s2-x2m0svyg-shop-api-rpp65jxg-fw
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
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-x2m0svyg-shop-api-rpp65jxg
    loadBalancingScheme: EXTERNAL
    name: k8s2-x2m0svyg-shop-api-rpp65jxg
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: europe-west1
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    addressType: EXTERNAL
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: a667f1bf8031f336721621edff57b22e
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    IPAddress: 34.76.0.3
    IPProtocol: TCP
    backendService: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-api-rpp65jxg
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga","networking.gke.io/service-ip":"34.76.0.3"}'
    loadBalancingScheme: EXTERNAL
    name: a667f1bf8031f336721621edff57b22e
    networkTier: PREMIUM
    portRange: 443-443
    region: europe-west1
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a667f1bf8031f336721621edff57b22e
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "443"
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    name: k8s2-x2m0svyg-shop-api-rpp65jxg
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    backends:
    - balancingMode: CONNECTION
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-api-rpp65jxg
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-x2m0svyg-shop-api-rpp65jxg
    id: "7100000000000000020"
    loadBalancingScheme: EXTERNAL
    name: k8s2-x2m0svyg-shop-api-rpp65jxg
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-api-rpp65jxg
    sessionAffinity: NONE
  request: PUT /compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-api-rpp65jxg
- body:
    description: '{"cluster-uid":"a1dd223e-10ec-9797-9da5-ce0c9a6db4e2","namespace":"shop","service-name":"web","port":"0"}'
    name: k8s2-5q02ncga-shop-web-ct6sr0m5
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    networkEndpointType: GCE_VM_IP
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
      ipAddress: 10.250.0.2
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-5q02ncga-shop-web-ct6sr0m5/attachNetworkEndpoints
- body:
    checkIntervalSec: 8
    description: '{"networking.gke.io/service-name":"","networking.gke.io/api-version":"ga","networking.gke.io/resource-description":"This
      resource is shared by all L4 XLB Services using ExternalTrafficPolicy: Cluster."}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 10256
      requestPath: /healthz
    name: k8s2-5q02ncga-l4-shared-hc
    region: europe-west1
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 3
  request: POST /compute/v1/projects/{project}/regions/europe-west1/healthChecks
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "10256"
    description: '{"networking.gke.io/service-name":"","networking.gke.io/api-version":"ga","networking.gke.io/resource-description":"This
      resource is shared by all L4  Services using ExternalTrafficPolicy: Cluster."}'
    name: k8s2-5q02ncga-l4-shared-hc-fw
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
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-5q02ncga-l4-shared-hc
    loadBalancingScheme: EXTERNAL
    name: k8s2-5q02ncga-shop-web-ct6sr0m5
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: europe-west1
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    addressType: EXTERNAL
    description: '{"kubernetes.io/service-name":"shop/web"}'
    name: a12be43138cf0abc7e1403f7fd844518
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    IPAddress: 34.76.0.4
    IPProtocol: TCP
    backendService: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-web-ct6sr0m5
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga","networking.gke.io/service-ip":"34.76.0.4"}'
    loadBalancingScheme: EXTERNAL
    name: a12be43138cf0abc7e1403f7fd844518
    networkTier: PREMIUM
    portRange: 443-443
    region: europe-west1
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/a12be43138cf0abc7e1403f7fd844518
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "443"
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    name: k8s2-5q02ncga-shop-web-ct6sr0m5
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    backends:
    - balancingMode: CONNECTION
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-5q02ncga-shop-web-ct6sr0m5
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/web","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-5q02ncga-l4-shared-hc
    id: "7100000000000000028"
    loadBalancingScheme: EXTERNAL
    name: k8s2-5q02ncga-shop-web-ct6sr0m5
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-web-ct6sr0m5
    sessionAffinity: NONE
  request: PUT /compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-web-ct6sr0m5
- body:
    description: '{"cluster-uid":"a1dd223e-10ec-9797-9da5-ce0c9a6db4e2","namespace":"shop","service-name":"api","port":"0"}'
    name: k8s2-5q02ncga-shop-api-xpizeo8c
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    networkEndpointType: GCE_VM_IP
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
      ipAddress: 10.250.0.2
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-5q02ncga-shop-api-xpizeo8c/attachNetworkEndpoints
- body:
    checkIntervalSec: 3
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthyThreshold: 1
    httpHealthCheck:
      port: 32000
      requestPath: /healthz
    name: k8s2-5q02ncga-shop-api-xpizeo8c
    region: europe-west1
    timeoutSec: 1
    type: HTTP
    unhealthyThreshold: 2
  request: POST /compute/v1/projects/{project}/regions/europe-west1/healthChecks
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "32000"
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    name: k8s2-5q02ncga-shop-api-xpizeo8c-fw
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
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-5q02ncga-shop-api-xpizeo8c
    loadBalancingScheme: EXTERNAL
    name: k8s2-5q02ncga-shop-api-xpizeo8c
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: europe-west1
    sessionAffinity: NONE
  request: POST /compute/v1/projects/{project}/regions/europe-west1/backendServices
- body:
    addressType: EXTERNAL
    description: '{"kubernetes.io/service-name":"shop/api"}'
    name: af5e7d167b14dcbbee185617a0d0785b
    networkTier: PREMIUM
  request: POST /compute/v1/projects/{project}/regions/europe-west1/addresses
- body:
    IPAddress: 34.76.0.5
    IPProtocol: TCP
    backendService: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-api-xpizeo8c
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga","networking.gke.io/service-ip":"34.76.0.5"}'
    loadBalancingScheme: EXTERNAL
    name: af5e7d167b14dcbbee185617a0d0785b
    networkTier: PREMIUM
    portRange: 443-443
    region: europe-west1
  request: POST /compute/v1/projects/{project}/regions/europe-west1/forwardingRules
- request: DELETE /compute/v1/projects/{project}/regions/europe-west1/addresses/af5e7d167b14dcbbee185617a0d0785b
- body:
    allowed:
    - IPProtocol: TCP
      ports:
      - "443"
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    name: k8s2-5q02ncga-shop-api-xpizeo8c
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 0.0.0.0/0
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    backends:
    - balancingMode: CONNECTION
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s2-5q02ncga-shop-api-xpizeo8c
    connectionDraining:
      drainingTimeoutSec: 30
    description: '{"networking.gke.io/service-name":"shop/api","networking.gke.io/api-version":"ga"}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/healthChecks/k8s2-5q02ncga-shop-api-xpizeo8c
    id: "7100000000000000036"
    loadBalancingScheme: EXTERNAL
    name: k8s2-5q02ncga-shop-api-xpizeo8c
    networkPassThroughLbTrafficPolicy:
      zonalAffinity:
        spillover: ZONAL_AFFINITY_DISABLED
    protocol: TCP
    region: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-api-xpizeo8c
    sessionAffinity: NONE
  request: PUT /compute/v1/projects/{project}/regions/europe-west1/backendServices/k8s2-5q02ncga-shop-api-xpizeo8c
deleted:
- global/firewalls/k8s2-x2m0svyg-l4-shared-hc-fw
- global/firewalls/k8s2-x2m0svyg-shop-api-rpp65jxg
- global/firewalls/k8s2-x2m0svyg-shop-api-rpp65jxg-fw
- global/firewalls/k8s2-x2m0svyg-shop-web-mr5jztgu
- regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-api-rpp65jxg
- regions/europe-west1/backendServices/k8s2-x2m0svyg-shop-web-mr5jztgu
- regions/europe-west1/forwardingRules/a667f1bf8031f336721621edff57b22e
- regions/europe-west1/forwardingRules/a8ddf0073f1859cb4d55992f2d8041f6
- regions/europe-west1/healthChecks/k8s2-x2m0svyg-l4-shared-hc
- regions/europe-west1/healthChecks/k8s2-x2m0svyg-shop-api-rpp65jxg
- zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-api-rpp65jxg
- zones/europe-west1-b/networkEndpointGroups/k8s2-x2m0svyg-shop-web-mr5jztgu
