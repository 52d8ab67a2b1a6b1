package node

import (
	"embed"
	"os"
)

const (
	nodeName     = "local"
	nodeIP       = "10.88.0.1"
	apiServiceIP = "10.96.0.1"

	// Where the node sees Node.Dir and Node.Bin.
	insideDir = "/run/node"
	insideBin = "/run/bin"

	containerdSocket = "/run/containerd/containerd.sock"
	lockFile         = "lock"
	readyFile        = "ready"
	restartFile      = "restart-api"
)

// The node's programs. They run in insideDir.
const (
	etcd       = `etcd --data-dir=/run/etcd --log-level=warn`
	containerd = `containerd --config=config/containerd.toml`
	apiServer  = `kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port=443
		--advertise-address=` + nodeIP + ` --service-cluster-ip-range=10.96.0.0/24
		--tls-cert-file=server.crt --tls-private-key-file=server.key --client-ca-file=ca.crt
		--authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction,OwnerReferencesPermissionEnforcement
		--service-account-issuer=https://kubernetes.default.svc
		--service-account-key-file=tokens.key --service-account-signing-key-file=tokens.key
		--kubelet-preferred-address-types=InternalIP --kubelet-certificate-authority=ca.crt
		--kubelet-client-certificate=admin.crt --kubelet-client-key=admin.key`
	controllerManager = `kube-controller-manager --kubeconfig=admin.kubeconfig --leader-elect=false --secure-port=0
		--service-account-private-key-file=tokens.key --root-ca-file=ca.crt --flex-volume-plugin-dir=/run/volume-plugins
		--kube-api-qps=200 --kube-api-burst=400`
	scheduler = `kube-scheduler --kubeconfig=admin.kubeconfig --leader-elect=false --secure-port=0 --kube-api-qps=1000 --kube-api-burst=1000`
	kubelet   = `kubelet --config=config/kubelet.yaml --kubeconfig=kubelet.kubeconfig --node-ip=` + nodeIP
)

//go:embed config
var configuration embed.FS

func (n Node) writeConfiguration() error {
	return os.CopyFS(n.Dir, configuration)
}
