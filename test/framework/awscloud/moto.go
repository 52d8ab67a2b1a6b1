package awscloud

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const motoVersion = "5.1.22"

// Moto plays AWS. The proxy makes up for the gaps of this one version.
var Moto = tools.Tool{
	Name:     "moto",
	Programs: []string{"moto_server"},
	Usable:   hasMotoVersion,
	Fetch:    tools.CondaOr("moto="+motoVersion, installWithPip),
}

//go:embed serve.py
var serve string

// pythonOf gives the interpreter of the environment that a program is installed in.
func pythonOf(program string) string {
	program, _ = filepath.EvalSymlinks(program) // a broken link leads to no interpreter
	return filepath.Join(filepath.Dir(program), "python")
}

func hasMotoVersion(ctx context.Context, program string) bool {
	const printVersion = "from importlib.metadata import version as v; print('moto', v('moto'), 'flask', v('flask-cors'))"
	return tools.Prints("moto "+motoVersion+" flask", "-I", "-c", printVersion)(ctx, pythonOf(program))
}

func installWithPip(ctx context.Context, _ tools.Box, dir string) ([]string, error) {
	if err := tools.Run(exec.CommandContext(ctx, "python3", "-m", "venv", dir)); err != nil {
		return nil, fmt.Errorf("it needs micromamba, mamba, conda, or python3 with venv: %w", err)
	}
	bin := filepath.Join(dir, "bin")
	return []string{bin}, tools.Run(exec.CommandContext(ctx, filepath.Join(bin, "pip"), "install", "--quiet",
		"moto=="+motoVersion, "flask", "flask-cors"))
}

// moto is the running server.
type moto struct {
	process *exec.Cmd
	// lifeline ends the process when it is closed, which happens after a crash too.
	lifeline io.Closer
	url      string

	// mutex lets one request in at a time, as the server does, so that its backlog cannot overflow.
	mutex  sync.Mutex
	client http.Client
}

func startMoto(ctx context.Context, progress io.Writer) (*moto, error) {
	root, err := tools.ModuleDir(ctx, ".", "github.com/cluster-teardown/gardener-extension-teardown")
	if err != nil {
		return nil, err
	}
	box := tools.Box{Root: root, Progress: progress}
	if err := box.Ensure(ctx, Moto); err != nil {
		return nil, err
	}
	m := &moto{client: http.Client{Transport: &http.Transport{}}}
	m.process = exec.CommandContext(context.WithoutCancel(ctx), pythonOf(box.Path("moto_server")), "-I", "-c", serve)
	// The server has an AWS client of its own, which would ask the metadata address if it had no keys.
	m.process.Env = []string{
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"MOTO_EC2_LOAD_DEFAULT_AMIS=false", "MOTO_DISABLE_GLOBAL_CORS=true",
	}
	if m.lifeline, err = m.process.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := m.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	m.process.Stderr = m.process.Stdout
	if err := m.process.Start(); err != nil {
		return nil, err
	}
	if m.url, err = readAddress(output); err != nil {
		m.stop()
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, output) }() // a full pipe would stop it
	return m, nil
}

func readAddress(output io.Reader) (string, error) {
	var printed strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "Running on "); found {
			return strings.TrimSpace(address), nil
		}
		printed.WriteString(lines.Text() + "\n")
	}
	return "", fmt.Errorf("moto has not started:\n%s", &printed)
}

func (m *moto) stop() {
	m.lifeline.Close()
	_ = m.process.Wait() // it has no result
}

// send makes a call in an account. moto takes the service and the region from the signature, and checks nothing.
func (m *moto) send(account string, call Call) Answer {
	method, target, body, contentType := http.MethodPost, "/", []byte(call.Params.Encode()), formType
	if call.service() == "route53" {
		target, body, contentType = call.path+"?"+call.Params.Encode(), call.Body, "application/xml"
		if len(body) == 0 {
			method = http.MethodGet
		}
	}
	request, err := http.NewRequestWithContext(context.Background(), method, m.url+target, bytes.NewReader(body))
	if err != nil {
		return call.Refuse(http.StatusBadGateway, "ProxyError", err.Error())
	}
	service, _, _ := strings.Cut(call.Action(), ":")
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("X-Moto-Account-Id", account)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/"+call.Region+"/"+service+
		"/aws4_request, SignedHeaders=host, Signature=dummy")
	m.mutex.Lock()
	defer m.mutex.Unlock()
	response, err := m.client.Do(request)
	if err != nil {
		return call.Refuse(http.StatusBadGateway, "ProxyError", err.Error())
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return call.Refuse(http.StatusBadGateway, "ProxyError", err.Error())
	}
	return Answer{Status: response.StatusCode, Body: content}
}
