package gcpcloud

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"sync"
)

const (
	tokenURL     = "https://oauth2.googleapis.com/token"
	jwtTokenType = "urn:ietf:params:oauth:token-type:jwt"
)

// signingKey is shared by all service accounts, because making one takes long.
var signingKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

func (p *Project) email() string { return "gardener@" + p.ID + ".iam.gserviceaccount.com" }

func (p *Project) refreshToken() string { return "refresh-token-of-" + p.ID }

func (p *Project) subjectToken() string { return "workload-token-of-" + p.ID }

// audience names one of two pools. The identities in "impersonating" have no role but that of impersonation.
func (p *Project) audience(impersonate bool) string {
	pool := "direct"
	if impersonate {
		pool = "impersonating"
	}
	return "//iam.googleapis.com/projects/" + p.Number + "/locations/global/workloadIdentityPools/" + pool +
		"/providers/gardener"
}

// Credentials gives the data of Gardener's Secret with a service account's key.
func (p *Project) Credentials() map[string]string {
	key, err := x509.MarshalPKCS8PrivateKey(signingKey())
	if err != nil {
		p.fail(err)
	}
	return map[string]string{"serviceaccount.json": string(encode(object{
		"type": "service_account", "project_id": p.ID, "client_email": p.email(), "client_id": p.Number,
		"private_key_id": "1", "private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"auth_uri": "https://accounts.google.com/o/oauth2/auth", "token_uri": tokenURL,
	}))}
}

// WorkloadIdentity gives the data of Gardener's Secret with a token to exchange.
func (p *Project) WorkloadIdentity(impersonate bool) map[string]string {
	config := object{
		"type": "external_account", "audience": p.audience(impersonate), "subject_token_type": jwtTokenType,
		"token_url": "https://sts.googleapis.com/v1/token", "universe_domain": "googleapis.com",
		"credential_source": object{
			"file": "/var/run/secrets/gardener.cloud/workload-identity/token", "format": object{"type": "text"},
		},
	}
	if impersonate {
		config["service_account_impersonation_url"] = "https://iamcredentials.googleapis.com" + p.impersonationPath()
	}
	return map[string]string{"token": p.subjectToken(), "projectID": p.ID, "credentialsConfig": string(encode(config))}
}

func (p *Project) impersonationPath() string {
	return "/v1/projects/-/serviceAccounts/" + p.email() + ":generateAccessToken"
}

// UserCredentials gives the file that `gcloud auth application-default login` writes.
func (p *Project) UserCredentials() string {
	return string(encode(object{
		"type": "authorized_user", "client_id": "gcloud", "client_secret": "not-secret",
		"refresh_token": p.refreshToken(), "quota_project_id": p.ID,
	}))
}

// Grant lets this project's credentials work in another project too.
func (p *Project) Grant(other *Project) {
	defer p.lock()()
	p.granted = append(p.granted, other)
}

func (p *Project) canAccess(other *Project) bool {
	return p == other || slices.Contains(p.granted, other)
}

func (p *Project) searchProjects(req request) Answer {
	ids, answer := p.page(req, slices.DeleteFunc(slices.Sorted(maps.Keys(p.cloud.projects)), func(id string) bool {
		return !p.canAccess(p.cloud.projects[id])
	}))
	var projects []object
	for _, id := range ids {
		projects = append(projects, object{
			"name": "projects/" + p.cloud.projects[id].Number, "projectId": id, "displayName": id, "state": "ACTIVE",
		})
	}
	return success(withItems(answer, "projects", projects))
}
