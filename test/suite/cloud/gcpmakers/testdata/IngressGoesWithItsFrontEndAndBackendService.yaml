# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: '{"cluster-uid":"0a657442-1498-d4ab-a8ef-501a46835c78","namespace":"shop","service-name":"web","port":"443"}'
    name: k8s1-a5b002f5-shop-web-443-b8da96c9
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    networkEndpointType: GCE_VM_IP_PORT
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-worker-z1-5d8f7-x2k4p
      ipAddress: 100.96.0.5
      port: 8443
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9/attachNetworkEndpoints
- body:
    checkIntervalSec: 15
    description: Default kubernetes L7 Loadbalancing health check for NEG.
    healthyThreshold: 1
    httpHealthCheck:
      portSpecification: USE_SERVING_PORT
      requestPath: /
    name: k8s1-a5b002f5-shop-web-443-b8da96c9
    timeoutSec: 15
    type: HTTP
    unhealthyThreshold: 2
  request: POST /compute/beta/projects/{project}/global/healthChecks
- body:
    description: '{"kubernetes.io/service-name":"shop/web","kubernetes.io/service-port":"\u0026ServiceBackendPort{Name:,Number:443,}","x-features":["NEG"]}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/k8s1-a5b002f5-shop-web-443-b8da96c9
    logConfig:
      enable: true
      sampleRate: 1
    name: k8s1-a5b002f5-shop-web-443-b8da96c9
    portName: port0
    protocol: HTTP
  request: POST /compute/v1/projects/{project}/global/backendServices
- body:
    backends:
    - balancingMode: RATE
      capacityScaler: 1
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9
      maxRatePerEndpoint: 1
    description: '{"kubernetes.io/service-name":"shop/web","kubernetes.io/service-port":"\u0026ServiceBackendPort{Name:,Number:443,}","x-features":["NEG"]}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/k8s1-a5b002f5-shop-web-443-b8da96c9
    id: "7100000000000000011"
    logConfig:
      enable: true
      sampleRate: 1
    name: k8s1-a5b002f5-shop-web-443-b8da96c9
    portName: port0
    protocol: HTTP
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/global/backendServices/k8s1-a5b002f5-shop-web-443-b8da96c9
  request: PUT /compute/v1/projects/{project}/global/backendServices/k8s1-a5b002f5-shop-web-443-b8da96c9
- body:
    defaultService: global/backendServices/k8s1-a5b002f5-shop-web-443-b8da96c9
    name: k8s2-um-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/urlMaps
- body:
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-tp-x2m0svyg-shop-storefront-9x7pl7eo
    urlMap: global/urlMaps/k8s2-um-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/targetHttpProxies
- body:
    IPProtocol: TCP
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo
    portRange: 80-80
    target: https://www.googleapis.com/compute/v1/projects/{project}/global/targetHttpProxies/k8s2-tp-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/forwardingRules
- body:
    address: 34.76.0.2
    name: k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/addresses
- body:
    certificate: not a certificate
    name: k8s2-cr-x2m0svyg-kd4erx1yj82iwwvi-47209c9b7af839de
    privateKey: not a key
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/global/sslCertificates/k8s2-cr-x2m0svyg-kd4erx1yj82iwwvi-47209c9b7af839de
  request: POST /compute/v1/projects/{project}/global/sslCertificates
- body:
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-ts-x2m0svyg-shop-storefront-9x7pl7eo
    sslCertificates:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/sslCertificates/k8s2-cr-x2m0svyg-kd4erx1yj82iwwvi-47209c9b7af839de
    urlMap: global/urlMaps/k8s2-um-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/targetHttpsProxies
- body:
    IPAddress: 34.76.0.2
    IPProtocol: TCP
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-fs-x2m0svyg-shop-storefront-9x7pl7eo
    portRange: 443-443
    target: https://www.googleapis.com/compute/v1/projects/{project}/global/targetHttpsProxies/k8s2-ts-x2m0svyg-shop-storefront-9x7pl7eo
  request: POST /compute/v1/projects/{project}/global/forwardingRules
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "8443"
    description: GCE L7 firewall rule
    name: k8s-fw-l7--a5b002f52742f4e3
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    sourceRanges:
    - 130.211.0.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod
  request: POST /compute/v1/projects/{project}/global/firewalls
- body:
    description: '{"cluster-uid":"a1dd223e-10ec-9797-9da5-ce0c9a6db4e2","namespace":"shop","service-name":"web","port":"443"}'
    name: k8s1-2c0bafdc-shop-web-443-e8334133
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    networkEndpointType: GCE_VM_IP_PORT
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
      ipAddress: 100.96.0.5
      port: 8443
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-2c0bafdc-shop-web-443-e8334133/attachNetworkEndpoints
- body:
    checkIntervalSec: 15
    description: Default kubernetes L7 Loadbalancing health check for NEG.
    healthyThreshold: 1
    httpHealthCheck:
      portSpecification: USE_SERVING_PORT
      requestPath: /
    name: k8s1-2c0bafdc-shop-web-443-e8334133
    timeoutSec: 15
    type: HTTP
    unhealthyThreshold: 2
  request: POST /compute/beta/projects/{project}/global/healthChecks
- body:
    description: '{"kubernetes.io/service-name":"shop/web","kubernetes.io/service-port":"\u0026ServiceBackendPort{Name:,Number:443,}","x-features":["NEG"]}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/k8s1-2c0bafdc-shop-web-443-e8334133
    logConfig:
      enable: true
      sampleRate: 1
    name: k8s1-2c0bafdc-shop-web-443-e8334133
    portName: port0
    protocol: HTTP
  request: POST /compute/v1/projects/{project}/global/backendServices
- body:
    backends:
    - balancingMode: RATE
      capacityScaler: 1
      group: https://www.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-2c0bafdc-shop-web-443-e8334133
      maxRatePerEndpoint: 1
    description: '{"kubernetes.io/service-name":"shop/web","kubernetes.io/service-port":"\u0026ServiceBackendPort{Name:,Number:443,}","x-features":["NEG"]}'
    healthChecks:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/healthChecks/k8s1-2c0bafdc-shop-web-443-e8334133
    id: "7100000000000000023"
    logConfig:
      enable: true
      sampleRate: 1
    name: k8s1-2c0bafdc-shop-web-443-e8334133
    portName: port0
    protocol: HTTP
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/global/backendServices/k8s1-2c0bafdc-shop-web-443-e8334133
  request: PUT /compute/v1/projects/{project}/global/backendServices/k8s1-2c0bafdc-shop-web-443-e8334133
- body:
    defaultService: global/backendServices/k8s1-2c0bafdc-shop-web-443-e8334133
    name: k8s2-um-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/urlMaps
- body:
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-tp-5q02ncga-shop-storefront-38q1r784
    urlMap: global/urlMaps/k8s2-um-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/targetHttpProxies
- body:
    IPProtocol: TCP
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-fr-5q02ncga-shop-storefront-38q1r784
    portRange: 80-80
    target: https://www.googleapis.com/compute/v1/projects/{project}/global/targetHttpProxies/k8s2-tp-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/forwardingRules
- body:
    address: 34.76.0.3
    name: k8s2-fr-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/addresses
- body:
    certificate: not a certificate
    name: k8s2-cr-5q02ncga-uedktx6392tw0zhn-47209c9b7af839de
    privateKey: not a key
    selfLink: https://www.googleapis.com/compute/v1/projects/{project}/global/sslCertificates/k8s2-cr-5q02ncga-uedktx6392tw0zhn-47209c9b7af839de
  request: POST /compute/v1/projects/{project}/global/sslCertificates
- body:
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-ts-5q02ncga-shop-storefront-38q1r784
    sslCertificates:
    - https://www.googleapis.com/compute/v1/projects/{project}/global/sslCertificates/k8s2-cr-5q02ncga-uedktx6392tw0zhn-47209c9b7af839de
    urlMap: global/urlMaps/k8s2-um-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/targetHttpsProxies
- body:
    IPAddress: 34.76.0.3
    IPProtocol: TCP
    description: '{"kubernetes.io/ingress-name": "shop/storefront"}'
    name: k8s2-fs-5q02ncga-shop-storefront-38q1r784
    portRange: 443-443
    target: https://www.googleapis.com/compute/v1/projects/{project}/global/targetHttpsProxies/k8s2-ts-5q02ncga-shop-storefront-38q1r784
  request: POST /compute/v1/projects/{project}/global/forwardingRules
- body:
    allowed:
    - IPProtocol: tcp
      ports:
      - "8443"
    description: GCE L7 firewall rule
    name: k8s-fw-l7--2c0bafdcfccff56b
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    sourceRanges:
    - 130.211.0.0/22
    - 35.191.0.0/16
    targetTags:
    - shoot--shop--prod-2
  request: POST /compute/v1/projects/{project}/global/firewalls
deleted:
- global/addresses/k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo
- global/backendServices/k8s1-a5b002f5-shop-web-443-b8da96c9
- global/firewalls/k8s-fw-l7--a5b002f52742f4e3
- global/forwardingRules/k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo
- global/forwardingRules/k8s2-fs-x2m0svyg-shop-storefront-9x7pl7eo
- global/healthChecks/k8s1-a5b002f5-shop-web-443-b8da96c9
- global/sslCertificates/k8s2-cr-x2m0svyg-kd4erx1yj82iwwvi-47209c9b7af839de
- global/targetHttpProxies/k8s2-tp-x2m0svyg-shop-storefront-9x7pl7eo
- global/targetHttpsProxies/k8s2-ts-x2m0svyg-shop-storefront-9x7pl7eo
- global/urlMaps/k8s2-um-x2m0svyg-shop-storefront-9x7pl7eo
- zones/europe-west1-b/networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9
