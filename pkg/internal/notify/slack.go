package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

var headlines = map[Event]string{
	Blocked:          "Teardown blocked",
	AwaitingApproval: "Teardown waits for approval",
	NotReady:         "Teardown would fail",
	Incomplete:       "Teardown ended Incomplete",
	Abandoned:        "Teardown ended Abandoned",
	Succeeded:        "Teardown succeeded",
}

var commandsForMany = map[Event]string{
	Blocked:          "list --by-cause",
	AwaitingApproval: "approve --all --dry-run --reason TEXT",
	NotReady:         "list --not-ready",
	Incomplete:       "leftovers",
	Abandoned:        "leftovers",
	Succeeded:        "list --phase Succeeded",
}

type slackMessage struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
}

// slackRequest takes notices that have one event and one cause.
func slackRequest(ctx context.Context, address string, group []notice) (*http.Request, error) {
	body, _ := json.Marshal(slackMessage{Text: describeGroup(group)}) // plain data always encodes
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}

func describeGroup(group []notice) string {
	var names []string
	for _, n := range group {
		names = append(names, path.Join(n.teardown.Spec.Cluster.Namespace, n.teardown.Spec.Cluster.Name))
	}
	first := group[0]
	subject, example, command := "cluster "+names[0], first.message, "status "+first.teardown.Name
	if len(group) > 1 {
		subject, example = fmt.Sprintf("%d clusters (%s)", len(group), phrase.List(names)), "For example: "+example
		command = commandsForMany[first.event]
	}
	headline := headlines[first.event] + ": " + subject + phrase.Optional(" on seed %s", first.seed) +
		phrase.Optional(": %s", strings.TrimSpace(first.cause.String()))
	return defuse(headline) + "\n" + defuse(example) + "\nkubectl teardown " + command
}

var (
	// The first three are Slack's escapes. The others are characters that only look alike, because Slack has no escape
	// for a mention or a link, and other chats that take its format read Markdown whatever mrkdwn says.
	lookAlikes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;",
		"@", "＠", "#", "＃", "~", "～", "[", "［", "]", "］", "`", "ˋ", "*", "∗")
	// A dot or a colon inside a word is what makes it a host's name or a URL.
	dotInWord, colonInWord = regexp.MustCompile(`[.。．｡]+([^\s.])`), regexp.MustCompile(`:+([^\s:])`)
)

// defuse gives one line in which no chat finds a mention, a link or markup.
func defuse(foreign string) string {
	line := dotInWord.ReplaceAllString(printable.Line(foreign, 2000), "\u2024$1")
	return lookAlikes.Replace(colonInWord.ReplaceAllString(line, "\u2236$1"))
}
