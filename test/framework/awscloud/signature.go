package awscloud

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

var authorization = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=([^/]+)/(\d+/([^/]+)/[^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$`)

// signature is a request's Signature Version 4, which moto does not check.
type signature struct{ accessKey, scope, region, headers, value string }

func parseSignature(request *http.Request) signature {
	match := authorization.FindStringSubmatch(request.Header.Get("Authorization"))
	if match == nil {
		return signature{region: Region}
	}
	return signature{accessKey: match[1], scope: match[2], region: match[3], headers: match[4], value: match[5]}
}

func (s signature) isValid(request *http.Request, body []byte, secretKey string) bool {
	lines := []string{
		request.Method, request.URL.EscapedPath(), strings.ReplaceAll(request.URL.Query().Encode(), "+", "%20"),
	}
	for name := range strings.SplitSeq(s.headers, ";") {
		value := strings.Join(request.Header.Values(name), ",")
		if name == "host" {
			value = request.Host
		}
		lines = append(lines, name+":"+value)
	}
	lines = append(lines, "", s.headers, fmt.Sprintf("%x", sha256.Sum256(body)))
	signed := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", request.Header.Get("X-Amz-Date"), s.scope,
		sha256.Sum256([]byte(strings.Join(lines, "\n"))))
	key := []byte("AWS4" + secretKey)
	for _, part := range append(strings.Split(s.scope, "/"), signed) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return hex.EncodeToString(key) == s.value
}
