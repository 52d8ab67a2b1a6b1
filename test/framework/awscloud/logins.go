package awscloud

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// The proxy answers these calls itself. moto lets anybody assume any role.
const (
	assumeRole      = "sts:AssumeRole"
	assumeWithToken = "sts:AssumeRoleWithWebIdentity"
	signOn          = "sso:GetRoleCredentials"
	listAccounts    = "organizations:ListAccounts"
	describeRegions = "ec2:DescribeRegions"
)

// TrustToken makes this the only token of web identity or of single sign-on that is accepted, and gives the data of a
// Secret that has it.
func (a *Account) TrustToken(token string, sessionLasts time.Duration) map[string]string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.token, a.sessionLasts = token, sessionLasts
	return map[string]string{"token": token, "roleARN": a.Role("teardown")}
}

// Role gives a role's ARN.
func (a *Account) Role(name string) string { return "arn:aws:iam::" + a.ID + ":role/" + name }

// AddMember takes an account into this one's organisation. It may assume the role of that name there.
func (a *Account) AddMember(member *Account, role string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.members[member] = role
}

// EnableRegions adds to Region.
func (a *Account) EnableRegions(regions ...string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.regions = append(a.regions, regions...)
}

// DenyRegion refuses each call there, as a service control policy does.
func (a *Account) DenyRegion(region string) {
	a.enforce(func(call Call) bool { return call.Region != region })
}

func (a *Account) exchangeToken(call Call) Answer {
	switch token := call.Params.Get("WebIdentityToken") + call.Params.Get("token"); {
	case token != "" && token == a.token && call.Name == signOn:
		type keys struct {
			ID         string `json:"accessKeyId"`
			Secret     string `json:"secretAccessKey"`
			Token      string `json:"sessionToken"`
			Expiration int64  `json:"expiration"`
		}
		return encode(http.StatusOK, map[string]keys{
			"roleCredentials": {
				temporaryKey + a.ID,
				a.secretKey(),
				a.sessionToken(),
				time.Now().Add(a.sessionLasts).UnixMilli(),
			},
		})
	case token != "" && token == a.token:
		return a.session("AssumeRoleWithWebIdentity", a.sessionLasts)
	}
	return call.Refuse(http.StatusBadRequest, "ExpiredTokenException", "Token expired")
}

func (a *Account) assumeRole(call Call) Answer {
	for member, role := range a.members {
		if call.Params.Get("RoleArn") == member.Role(role) {
			return member.session("AssumeRole", time.Hour)
		}
	}
	return call.Refuse(http.StatusForbidden, "AccessDenied", "not authorized to perform sts:AssumeRole")
}

func (a *Account) session(action string, lasts time.Duration) Answer {
	return succeed(branch(action+"Response", branch(action+"Result", branch(
		"Credentials",
		leaf(
			"AccessKeyId",
			temporaryKey+a.ID,
		),
		leaf("SecretAccessKey", a.secretKey()),
		leaf("SessionToken", a.sessionToken()),
		leaf("Expiration", time.Now().Add(lasts).UTC().Format(time.RFC3339)),
	))))
}

func (a *Account) listAccounts(call Call) Answer {
	const maxPage = 20
	if len(a.members) == 0 {
		return call.Refuse(
			http.StatusBadRequest,
			"AWSOrganizationsNotInUseException",
			"Your account is not a member of an organization.",
		)
	}
	type member struct {
		ID    string `json:"Id"`
		State string `json:"State"`
	}
	var page struct {
		Accounts  []member `json:"Accounts"`
		NextToken string   `json:"NextToken,omitempty"`
	}
	_ = json.Unmarshal(call.Body, &page) // without a token, this is the first page
	all := append(slices.Collect(maps.Keys(a.members)), a)
	slices.SortFunc(all, func(x, y *Account) int { return cmp.Compare(x.ID, y.ID) })
	start, _ := strconv.Atoi(page.NextToken)
	end := min(start+min(a.pageSize, maxPage), len(all))
	for _, account := range all[start:end] {
		page.Accounts = append(page.Accounts, member{account.ID, "ACTIVE"})
	}
	if page.NextToken = strconv.Itoa(end); end == len(all) {
		page.NextToken = ""
	}
	return encode(http.StatusOK, page)
}

func (a *Account) describeRegions() Answer {
	set := branch("regionInfo")
	for _, region := range a.regions {
		set.Children = append(
			set.Children,
			branch("item", leaf("regionName", region), leaf("optInStatus", "opt-in-not-required")),
		)
	}
	return succeed(branch("DescribeRegionsResponse", set))
}
