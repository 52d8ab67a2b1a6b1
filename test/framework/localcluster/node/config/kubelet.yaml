apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509: {clientCAFile: /run/node/ca.crt}
tlsCertFile: /run/node/server.crt
tlsPrivateKeyFile: /run/node/server.key
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
volumePluginDir: /run/volume-plugins
resolvConf: ""
makeIPTablesUtilChains: false
# The node shares its machine, so it neither reserves resources nor reacts to their shortage.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
localStorageCapacityIsolation: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 1Mi}
