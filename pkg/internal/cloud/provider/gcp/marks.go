package gcp

import (
	"cmp"
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	gardenerLabel, gkeNameLabel, gkeLocationLabel = "k8s-cluster-name", "goog-k8s-cluster-name", "goog-k8s-cluster-location"
	// ownershipLabel is from the disk driver's --cluster-ownership-id.
	ownershipLabel = "cluster-id-gke-io"
)

// ownersByLabels prefers a cluster's name, by which its machines are known too.
func ownersByLabels(labels map[string]string) []string {
	name := cmp.Or(labels[gardenerLabel], labels[gkeNameLabel], labels[ownershipLabel])
	return slices.DeleteFunc(
		provider.SortedSet([]string{name, labels[gkeNameLabel]}),
		func(id string) bool { return id == "" },
	)
}

// gkeTag holds the cluster's name, which GKE may have cut.
var gkeTag = regexp.MustCompile(`^gke-(.+)-[0-9a-f]{8}-node$`)

// ownersByTags takes Cluster API's tags for a role, such as ID-control-plane, for the ID that stands beside them.
func ownersByTags(tags []string) (owners []string) {
	for _, tag := range tags {
		id := strings.TrimSuffix(strings.TrimSuffix(tag, "-control-plane"), "-node")
		if match := gkeTag.FindStringSubmatch(tag); match != nil {
			id = match[1]
		} else if !slices.Contains(tags, id) {
			id = tag
		}
		owners = append(owners, id)
	}
	return provider.SortedSet(owners)
}

const (
	gkeDoubt = "only a name that GKE has made shows its cluster, and GKE may have cut that name"
	// minCutName is less than GKE leaves of a long name.
	minCutName = 16
)

// claimOfTags reads a firewall's tags. One that only resembles an ID of the query's counts as that ID, with a doubt.
func (l *look) claimOfTags(tags []string) claim {
	shown, isGKEs := claim{owners: ownersByTags(tags)}, slices.ContainsFunc(tags, gkeTag.MatchString)
	if isGKEs {
		shown.doubt = gkeDoubt
	}
	for i, owner := range shown.owners {
		for _, id := range l.query.ClusterIDs {
			isCut := isGKEs && len(owner) >= minCutName && strings.HasPrefix(id, owner)
			if !slices.Contains(l.query.ClusterIDs, owner) && (isCut || owner == id+"-node" || owner == id+"-control-plane") {
				shown.owners[i], shown.doubt = id, cmp.Or(
					shown.doubt,
					"its firewall has the tag "+owner+", and not the cluster's ID",
				)
			}
		}
	}
	return shown
}

// origin is what the name of a load balancer's part says.
type origin struct {
	maker *provider.Maker
	// key is shared by the parts of one Service, or of one cluster. A firewall with the key shows whose they are.
	key string
}

// The keys are a Service's UID, the start of the ID in the ConfigMap kube-system/ingress-uid, or hashOf kube-system's UID.
const (
	serviceKey = `(?P<service>a[0-9a-f]{31})`
	sharedKey  = `(?P<shared>[0-9a-f]{8})`
	hashKey    = `(?P<hash>[0-9a-z]{8})`
	fullShared = sharedKey + `[0-9a-f]{8}`
)

var partNames = []struct {
	maker   *provider.Maker
	pattern *regexp.Regexp
}{
	{serviceMaker, regexp.MustCompile(`^(?:k8s-fw-|k8s-)?` + serviceKey + `(?:-deny|-http-hc|-hc|-ipv6)?$`)},
	{sharedMaker, regexp.MustCompile(`^k8s-` + fullShared + `-(?:node|node-hc|node-http-hc|internal-.+)$`)},
	{sharedMaker, regexp.MustCompile(`^k8s-ig--` + fullShared + `$`)},
	{ingressMaker, regexp.MustCompile(`^k8s2-(?:(?:tcp|udp|l3|fr|fs|tp|ts|um|rm|cr)-)?` + hashKey + `-`)},
	{backendMaker, regexp.MustCompile(`^k8s1-` + sharedKey + `-`)},
	{backendMaker, regexp.MustCompile(`^k8s-(?:be|fw|fws|tp|tps|um|rm|ssl)-.+--` + fullShared + `$`)},
}

func readName(part item) origin {
	for _, name := range partNames {
		if match := name.pattern.FindStringSubmatch(part.Name); match != nil {
			return origin{name.maker, name.pattern.SubexpNames()[1] + " " + match[1]}
		}
	}
	// A user can choose an endpoint group's name, and a long name of an Ingress's part loses its key.
	if marks := part.marks(); marks[ingressNameKey] != "" ||
		part.Self.collection() == endpointGroups && marks[clusterUIDKey] != "" {
		return origin{maker: backendMaker}
	}
	return origin{}
}

// originOf knows that ingress-gce names an external forwarding rule as the cloud controller does.
func originOf(part item) origin {
	from, backend := readName(part), readName(item{Name: part.BackendService.name()})
	if from.maker == serviceMaker && backend.maker == ingressMaker && madeFor(part) != "" {
		return backend
	}
	return from
}

// keyOfCluster is the key that ingress-gce makes of kube-system's UID.
func keyOfCluster(kubeSystemUID string) string {
	const length, base = 8, 36
	key, sum := []byte("hash "), sha256.Sum256([]byte(kubeSystemUID))
	for _, b := range sum[:length] {
		key = strconv.AppendInt(key, int64(b%base), base)
	}
	return string(key)
}

const serviceNameKey, ingressNameKey, clusterUIDKey = "kubernetes.io/service-name", "kubernetes.io/ingress-name", "cluster-uid"

// madeFor gives the Service or the Ingress that a description names.
func madeFor(part item) string {
	marks := part.marks()
	return cmp.Or(marks[serviceNameKey], marks["networking.gke.io/service-name"], marks[ingressNameKey])
}
