package gcpcloud

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

type accessToken struct {
	owner              *Project
	mayOnlyImpersonate bool
}

// Token gives an access token, for a client that has no credentials of its own.
func (p *Project) Token() string {
	defer p.lock()()
	return p.cloud.issue(accessToken{owner: p})
}

// TokensIssued counts the project's access tokens so far.
func (p *Project) TokensIssued() int {
	defer p.lock()()
	return p.tokensIssued
}

// RevokeTokens makes the access tokens so far invalid.
func (p *Project) RevokeTokens() {
	defer p.lock()()
	maps.DeleteFunc(p.cloud.tokens, func(_ string, token accessToken) bool { return token.owner == p })
}

func (c *Cloud) issue(token accessToken) string {
	value := "ya29." + rand.Text()
	c.tokens[value] = token
	token.owner.tokensIssued++
	return value
}

func (c *Cloud) serveToken(r *http.Request, bearer string, body []byte) (answer Answer, handled bool) {
	if r.Method != http.MethodPost {
		return Answer{}, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	form, _ := url.ParseQuery(string(body))
	switch {
	case r.URL.Path == "/token":
		return c.grantToken(form), true
	case r.URL.Path == "/v1/token":
		return c.exchangeToken(form), true
	case strings.HasSuffix(r.URL.Path, ":generateAccessToken"):
		return c.impersonate(r.URL.Path, bearer), true
	}
	return Answer{}, false
}

func invalidGrant(description string) Answer {
	body := object{"error": "invalid_grant", "error_description": description}
	return Answer{Status: http.StatusBadRequest, Body: encode(body)}
}

func (c *Cloud) tokenBody(token accessToken) object {
	return object{"access_token": c.issue(token), "token_type": "Bearer", "expires_in": 3599}
}

func (c *Cloud) grantToken(form url.Values) Answer {
	isOwner := func(p *Project) bool { return form.Get("refresh_token") == p.refreshToken() }
	if form.Get("grant_type") != "refresh_token" {
		issuer := verifiedIssuer(form.Get("assertion"))
		if issuer == "" || form.Get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer" {
			return invalidGrant("Invalid JWT Signature.")
		}
		isOwner = func(p *Project) bool { return issuer == p.email() }
	}
	for _, p := range c.projects {
		if isOwner(p) {
			return success(c.tokenBody(accessToken{owner: p}))
		}
	}
	return invalidGrant("Invalid grant: account not found")
}

// verifiedIssuer gives the service account that has signed a valid JWT, or "".
func verifiedIssuer(jwt string) string {
	parts := strings.Split(jwt, ".")
	if len(parts) != 3 {
		return ""
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	var claims struct {
		Iss, Scope string
		Exp        int64
	}
	if rsa.VerifyPKCS1v15(&signingKey().PublicKey, crypto.SHA256, digest[:], signature) != nil ||
		json.Unmarshal(payload, &claims) != nil || claims.Scope == "" || claims.Exp < time.Now().Unix() {
		return ""
	}
	return claims.Iss
}

func (c *Cloud) exchangeToken(form url.Values) Answer {
	if form.Get("grant_type") != "urn:ietf:params:oauth:grant-type:token-exchange" ||
		form.Get("subject_token_type") != jwtTokenType {
		return invalidGrant("The grant type or the subject token's type is not supported.")
	}
	for _, p := range c.projects {
		impersonates := form.Get("audience") == p.audience(true)
		if form.Get("subject_token") == p.subjectToken() && (impersonates || form.Get("audience") == p.audience(false)) {
			body := c.tokenBody(accessToken{owner: p, mayOnlyImpersonate: impersonates})
			body["issued_token_type"] = "urn:ietf:params:oauth:token-type:access_token"
			return success(body)
		}
	}
	return invalidGrant("The subject token is not valid for the audience.")
}

func (c *Cloud) impersonate(path, bearer string) Answer {
	token, valid := c.tokens[bearer]
	if !valid {
		return unauthenticated()
	}
	if path != token.owner.impersonationPath() {
		return statusFailure(http.StatusForbidden, "PERMISSION_DENIED",
			"Permission 'iam.serviceAccounts.getAccessToken' denied on resource (or it may not exist).")
	}
	return success(object{
		"accessToken": c.issue(accessToken{owner: token.owner}),
		"expireTime":  time.Now().Add(time.Hour).UTC().Format(time.RFC3339),
	})
}
