package aws

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func (a *account) login() result { return a.run(a.t.Context(), "account") }

func TestAnotherAccountsCredentialsBlockAndBothAccountsAreNamed(t *testing.T) {
	a, g := newAccount(t)
	other := mock.NewAccount(func(err error) { t.Error(err) })
	disk := other.PlantVolume(prod, "pvc-1")
	recorded := a.login().Account
	a.useSecret(other.Credentials())

	g.Expect(a.delete(allDisks, "--expect-account", recorded)).To(And(exitWith(exitUnknown),
		HaveField("Reason", "DifferentAccount"),
		HaveField("Error", And(ContainSubstring(a.ID), ContainSubstring(other.ID)))))
	g.Expect(other.Exists(disk)).To(BeTrue())
	g.Expect(other.Calls()).To(HaveLen(1))
}

func TestKeysThatEndInANewlineWork(t *testing.T) {
	a, g := newAccount(t)
	keys := a.Credentials()
	a.useSecret(map[string]string{
		"accessKeyID": keys["accessKeyID"] + "\n", "secretAccessKey": keys["secretAccessKey"] + "\r\n",
	})

	g.Expect(a.login()).To(And(exitWith(exitClean), HaveField("Account", a.ID)))
}

func TestWithoutUsableCredentialsTheEnvironmentsAreNotUsed(t *testing.T) {
	a, g := newAccount(t)
	keys := a.Credentials()
	for message, secret := range map[string]map[string]string{
		"are empty":                   {},
		"no others are looked for":    {"accessKeyID": "", "secretAccessKey": "\n"},
		"have the keys password, and": {"password": "x"},
		"need both accessKeyID":       {"accessKeyID": keys["accessKeyID"]},
		"are not used":                {"credentials": "[default]\ncredential_process = /bin/false\n"},
		"InvalidClientTokenId":        {"accessKeyID": "AKIAUNKNOWN", "secretAccessKey": "x"},
		"SignatureDoesNotMatch":       {"accessKeyID": keys["accessKeyID"], "secretAccessKey": "x"},
		"ExpiredTokenException":       {"token": "x", "roleARN": a.TrustToken("y", time.Hour)["roleARN"]},
	} {
		a.useSecret(secret)
		g.Expect(a.list()).To(And(exitWith(exitUnknown), HaveField("Reason", "InputInvalid"),
			HaveField("Error", ContainSubstring(message))))
	}
	g.Expect(ambient.Calls()).To(BeEmpty())
}

func TestTheRegionComesFromTheFlagOrTheCredentialsAndNeverFromTheEnvironment(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume(prod, "pvc-1")
	a.region = ""
	g.Expect(a.list()).To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring("no region is given"))))

	a.useSecret(map[string]string{
		"credentials": "\ufeff" + strings.ReplaceAll("# mine\n"+sharedFile("work", a.Credentials()), "\n", "\r\n"),
		"config":      "[profile work]\nregion = " + awscloud.Region,
	})
	g.Expect(a.list().states()).To(HaveKey(disk))

	a.region = "us-east-2"
	g.Expect(a.list()).To(And(HaveField("Region", "us-east-2"), HaveField("Resources", BeEmpty())))
}

func TestWorkloadIdentityReadsARenewedToken(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume(prod, "pvc-1")
	// A session this short is renewed for each call.
	a.useSecret(a.TrustToken("first", time.Second))
	a.after("ec2:DeleteVolume", 1, func() {
		a.write(filepath.Join(a.credentials, "token"), a.TrustToken("second", time.Hour)["token"])
	})

	g.Expect(a.delete(allDisks).states()).To(Equal(all("Deleted", disk)))
	var tokens []string
	for _, call := range a.Calls() {
		tokens = append(tokens, call.Params["WebIdentityToken"]...)
	}
	g.Expect(tokens[0]).To(Equal("first"))
	g.Expect(tokens[len(tokens)-2:]).To(Equal([]string{"first", "second"}))
}
