package node

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Listen opens a port inside the node's network, where its pods can reach it and nothing else can.
func (n Node) Listen() (net.Listener, error) {
	pid, running := n.PID()
	if !running {
		return nil, errors.New("the node is not running")
	}
	var listener net.Listener
	done := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine and runs nothing else in there.
		runtime.LockOSThread()
		err := enterNetwork(pid)
		if err == nil {
			listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(nodeIP)})
		}
		done <- err
	}()
	err := <-done
	return listener, err
}

func enterNetwork(pid int) error {
	namespace, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", pid))
	if err != nil {
		return err
	}
	defer namespace.Close()
	return os.NewSyscallError("setns", unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET))
}
