package aws

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// laptop runs the tool in a process of its own, with a home directory and no other credentials than the test gives it.
type laptop struct {
	*account

	home string
	env  []string
}

func newLaptop(t *testing.T) (*laptop, *WithT) {
	a, g := newAccount(t)
	return &laptop{account: a, home: t.TempDir()}, g
}

func (l *laptop) save(name, content string) string {
	file := filepath.Join(l.home, name)
	NewWithT(l.t).Expect(os.MkdirAll(filepath.Dir(file), 0o700)).To(Succeed())
	l.write(file, content)
	return file
}

func (l *laptop) exportKeys() {
	keys := l.Credentials()
	l.env = []string{"AWS_ACCESS_KEY_ID=" + keys["accessKeyID"], "AWS_SECRET_ACCESS_KEY=" + keys["secretAccessKey"]}
}

// signOn leaves what aws sso login does.
func (l *laptop) signOn(lasts time.Duration) {
	const portal = "https://portal.example/start"
	l.TrustToken("signed-on", time.Hour)
	l.save(".aws/config", fmt.Sprintf("[default]\nsso_start_url = %s\nsso_region = eu-west-1\nsso_account_id = %s\n"+
		"sso_role_name = Reader\n", portal, l.ID))
	l.save(fmt.Sprintf(".aws/sso/cache/%x.json", sha1.Sum([]byte(portal))),
		fmt.Sprintf(`{"accessToken": "signed-on", "expiresAt": %q}`, time.Now().Add(lasts).UTC().Format(time.RFC3339)))
}

// environment has a proxy that does not exist, so that nothing but the mock can be reached.
func (l *laptop) environment() []string {
	return append([]string{
		asTool + "=true", "HOME=" + l.home, "AWS_ENDPOINT_URL=" + l.Endpoint, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL_STS=" + l.Endpoint, "AWS_ENDPOINT_URL_SSO=" + l.Endpoint, "HTTPS_PROXY=http://127.0.0.1:1",
	}, l.env...)
}

// enter runs a command line. It reads the report if the line asks for JSON.
func (l *laptop) enter(line string) (r result) {
	var out, log strings.Builder
	command := exec.CommandContext(l.t.Context(), os.Args[0], strings.Fields(line)...)
	command.Dir, command.Stdout, command.Stderr = l.home, &out, &log
	command.Env = l.environment()
	_ = command.Run() // the exit code says it
	if strings.Contains(line, "-o json") {
		NewWithT(l.t).Expect(json.Unmarshal([]byte(out.String()), &r)).To(Succeed(), log.String())
	}
	r.Exit, r.Out, r.Log = command.ProcessState.ExitCode(), out.String(), log.String()
	return r
}

func TestWithoutADirectoryOfCredentialsTheUsualLoginIsUsed(t *testing.T) {
	for name, logIn := range map[string]func(l *laptop){
		"the environment":     (*laptop).exportKeys,
		"the default profile": func(l *laptop) { l.save(".aws/credentials", sharedFile("default", l.Credentials())) },
		"AWS_PROFILE": func(l *laptop) {
			l.save(".aws/credentials", sharedFile("default", ambient.Credentials())+sharedFile("work", l.Credentials()))
			l.env = []string{"AWS_PROFILE=work"}
		},
		"single sign-on": func(l *laptop) { l.signOn(time.Hour) },
		"a role": func(l *laptop) {
			source := mock.NewAccount(func(err error) { l.t.Error(err) })
			source.AddMember(l.Account, "Reader")
			l.save(".aws/credentials", sharedFile("source", source.Credentials()))
			l.save(".aws/config", "[default]\nsource_profile = source\nrole_arn = "+l.Role("Reader"))
		},
		"web identity": func(l *laptop) {
			trusted := l.TrustToken("of-a-pod", time.Hour)
			l.env = []string{"AWS_ROLE_ARN=" + trusted["roleARN"], "AWS_WEB_IDENTITY_TOKEN_FILE=" + l.save("token", trusted["token"])}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, g := newLaptop(t)
			logIn(l)

			r := l.enter("account --provider aws --region all -o json")

			g.Expect(r).To(And(exitWith(exitClean), HaveField("Account", l.ID), HaveField("Region", "eu-west-1")))
		})
	}
}

func TestALoginThatIsMissingOrOverIsExplained(t *testing.T) {
	l, g := newLaptop(t)
	expectRefusal := func(flags, cause string) {
		g.Expect(l.enter("orphans --provider aws --region all -o json " + flags)).
			To(And(exitWith(exitUnknown), HaveField("Reason", "InputInvalid"), HaveField("Error", ContainSubstring(cause))))
	}

	expectRefusal("", "the credentials cannot be used")
	l.signOn(-time.Hour)
	expectRefusal("", "SSO session has expired")
	expectRefusal("--profile mistyped", "mistyped")
}

func TestTheStepNeverLooksBeyondItsSecret(t *testing.T) {
	l, g := newLaptop(t)
	l.exportKeys()
	l.signOn(time.Hour)
	l.save(
		"request",
		`{"version": 1, "action": "List", "provider": "aws", "regions": ["eu-west-1"], "clusterIDs": ["prod"],
		"endpoint": "`+l.Endpoint+`"}`,
	)
	l.save("empty/accessKeyID", "")
	l.save("with-a-profile/credentials", "[default]\nrole_arn = "+l.Role("x")+"\ncredential_source = Environment")

	for _, secret := range []string{"empty", "with-a-profile", "missing"} {
		g.Expect(l.enter("step request " + secret + " ending")).
			To(And(exitWith(exitUnknown), HaveField("Log", ContainSubstring("credentials"))))
	}
	g.Expect(l.Calls()).To(BeEmpty())
}
