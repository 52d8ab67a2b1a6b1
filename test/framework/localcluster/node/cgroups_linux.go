package node

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const cgroupRoot = "/sys/fs/cgroup"

// hierarchy is a mounted cgroup hierarchy.
type hierarchy struct {
	mountPoint string
	// controllers is empty for cgroup v2.
	controllers string
	// own is the cgroup of this process.
	own string
}

func hierarchies() ([]hierarchy, error) {
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	var found []hierarchy
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		dir := strings.TrimPrefix(fields[1], "name=")
		if dir == "" && !isUnified() {
			dir = "unified"
		}
		mountPoint := filepath.Join(cgroupRoot, dir)
		if _, err := os.Stat(filepath.Join(mountPoint, "cgroup.procs")); err == nil {
			found = append(found, hierarchy{mountPoint: mountPoint, controllers: fields[1], own: fields[2]})
		}
	}
	return found, nil
}

func isUnified() bool {
	var stat unix.Statfs_t
	return unix.Statfs(cgroupRoot, &stat) == nil && stat.Type == unix.CGROUP2_SUPER_MAGIC
}

func (n Node) cgroupName() string {
	return fmt.Sprintf("teardown-node-%.6x", sha256.Sum256([]byte(n.Dir)))
}

// createCgroups makes the cgroups that the node will see as its roots.
func (n Node) createCgroups() error {
	all, err := hierarchies()
	if err != nil {
		return err
	}
	for _, h := range all {
		// Below the caller's cgroup the node stays within the caller's limits. Version 2 gives no
		// controllers to the children of a cgroup that has processes.
		parent := filepath.Join(h.mountPoint, h.own)
		if _, err := os.Stat(parent); err != nil || isUnified() {
			parent = h.mountPoint
		}
		dir := filepath.Join(parent, n.cgroupName())
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		if !slices.Contains(strings.Split(h.controllers, ","), "cpuset") {
			continue
		}
		for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
			inherited, err := os.ReadFile(filepath.Join(parent, file))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, file), inherited, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// cgroups finds the node's cgroups by name, so that they can be removed when all state is lost.
func (n Node) cgroups() []string {
	var found []string
	_ = filepath.WalkDir(cgroupRoot, func(path string, entry fs.DirEntry, err error) error { // others' cgroups come and go
		if err == nil && entry.Name() == n.cgroupName() {
			found = append(found, path)
			return fs.SkipDir
		}
		return nil
	})
	return found
}

func (n Node) removeCgroups() error {
	var errs []error
	for _, dir := range n.cgroups() {
		errs = append(errs, removeCgroup(dir))
	}
	return errors.Join(errs...)
}

// removeCgroup also ends its processes, which matters if the node's state directory was deleted
// under it.
func removeCgroup(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, removeCgroup(filepath.Join(dir, entry.Name())))
		}
	}
	members, _ := os.ReadFile(filepath.Join(dir, "cgroup.procs")) // if any are missed, the removal fails
	for member := range strings.FieldsSeq(string(members)) {
		if pid, _ := strconv.Atoi(member); pid > 0 {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
	}
	return errors.Join(err, os.Remove(dir))
}

// enterCgroups moves this process into the node's cgroups and makes them the roots that the
// calling thread sees.
func (n Node) enterCgroups() error {
	all, err := hierarchies()
	if err != nil {
		return err
	}
	unified := isUnified()
	for _, dir := range n.cgroups() {
		if err := join(dir); err != nil {
			return err
		}
	}
	if err := errors.Join(unix.Unshare(unix.CLONE_NEWCGROUP), mountTmpfs(cgroupRoot)); err != nil {
		return err
	}
	for _, h := range all {
		if err := h.mount(); err != nil {
			return fmt.Errorf("mounting %s: %w", h.mountPoint, err)
		}
	}
	if !unified {
		return nil
	}
	// The root has to be empty before it can pass controllers on.
	leaf := filepath.Join(cgroupRoot, "node")
	if err := os.Mkdir(leaf, 0o755); err != nil {
		return err
	}
	return join(leaf)
}

func (h hierarchy) mount() error {
	if err := os.MkdirAll(h.mountPoint, 0o755); err != nil {
		return err
	}
	if h.controllers == "" {
		return unix.Mount("cgroup2", h.mountPoint, "cgroup2", 0, "")
	}
	return unix.Mount("cgroup", h.mountPoint, "cgroup", 0, h.controllers)
}

func join(cgroup string) error {
	return os.WriteFile(filepath.Join(cgroup, "cgroup.procs"), []byte("0"), 0)
}
