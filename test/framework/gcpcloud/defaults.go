package gcpcloud

import (
	"fmt"
	"path"
	"strings"
	"time"
)

// now has the offset that Compute Engine's timestamps have.
func now() string {
	return time.Now().In(time.FixedZone("", -8*60*60)).Format("2006-01-02T15:04:05.000-07:00")
}

var computeDefaults = map[string]object{
	"addresses":        {"addressType": "EXTERNAL", "networkTier": "PREMIUM"},
	"disks":            {"status": "READY", "sizeGb": "10"},
	"firewalls":        {"direction": "INGRESS", "priority": 1000},
	"forwardingRules":  {"loadBalancingScheme": "EXTERNAL", "networkTier": "PREMIUM"},
	"images":           {"status": "READY"},
	"instances":        {"status": "RUNNING"},
	"instantSnapshots": {"status": "READY"},
	"snapshots":        {"status": "READY"},
}

// completeCompute fills in what Compute Engine adds to a new resource.
func (p *Project) completeCompute(resource string, o object) {
	collection := collectionOf(resource)
	rewriteStrings("", o, p.fullLink)
	setDefaults(o, object{
		"name": path.Base(resource), "id": p.uniqueID(), "selfLink": p.link(resource), "creationTimestamp": now(),
	})
	setDefaults(o, computeDefaults[collection])
	p.setScope(resource, o)
	switch collection {
	case "addresses":
		p.assignAddress(o, "address", text(o, "addressType"))
	case "forwardingRules":
		if reserved := p.linked(text(o, "IPAddress")); reserved != nil {
			o["IPAddress"] = reserved["address"]
		}
		p.assignAddress(o, "IPAddress", text(o, "loadBalancingScheme"))
	case "sslCertificates":
		delete(o, "privateKey")
	}
	if disk := p.linked(text(o, "sourceDisk")); disk != nil {
		setDefaults(o, object{"sourceDiskId": disk["id"]})
		if collection != "disks" {
			setDefaults(o, object{"diskSizeGb": disk["sizeGb"]})
		}
	}
	if snapshot := p.linked(text(o, "sourceSnapshot")); snapshot != nil {
		setDefaults(o, object{"sourceSnapshotId": snapshot["id"]})
	}
}

func (p *Project) setScope(resource string, o object) {
	switch scope := scopeOf(resource); path.Dir(scope) {
	case "zones":
		o["zone"] = p.link(scope)
	case "regions":
		o["region"] = p.link(scope)
	}
}

// assignAddress counts up within a project, so that a replay gets the same addresses.
func (p *Project) assignAddress(o object, field, scheme string) {
	if text(o, field) != "" {
		return
	}
	format := "34.76.%d.%d"
	switch {
	case text(o, "ipVersion") == "IPV6":
		format = "2600:1900:4010:%d:%d::"
	case strings.HasPrefix(scheme, "INTERNAL"):
		format = "10.76.%d.%d"
	}
	p.addresses++
	o[field] = fmt.Sprintf(format, p.addresses/250, p.addresses%250+1)
}
