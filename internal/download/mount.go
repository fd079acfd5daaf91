package download

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/salpack/salpack/internal/download/archive"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/storage"
)

// MaxNesting is how many archives may lie one within another.
const MaxNesting = 3

// mount is an open archive.
type mount struct {
	*archive.Archive
	fs      *FS
	stem    string
	shown   string
	depth   int
	volumes []storage.Reader
}

// mountArchive opens an archive that lies in a folder. Its errors name the archive.
func (f *FS) mountArchive(set archive.Set, in stack) (*mount, error) {
	m := &mount{fs: f, stem: set.Stem, shown: in.display(set.Files[0]), depth: 1}
	if err := m.open(set, in); err != nil {
		m.close()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			err = unreadable(err)
		}
		return nil, fault.InFile(m.shown, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mounts = append(f.mounts, m)
	return m, nil
}

func (m *mount) open(set archive.Set, in stack) (err error) {
	var outer *archive.Archive
	var volumes []archive.Volume
	for _, name := range set.Files {
		holder, err := in.holder(name)
		if err != nil {
			return err
		}
		if container := holder.container(); container != nil {
			outer, m.depth = container.Archive, container.depth+1
		}
		if m.depth > MaxNesting {
			return fault.Dataf(fault.OverLimit, "archives are nested deeper than the limit of %d", MaxNesting).WithHint("extract the outer ones yourself")
		}
		volume, err := holder.openVolume(name)
		if err != nil {
			return err
		}
		m.volumes, volumes = append(m.volumes, volume), append(volumes, volume)
	}
	m.Archive, err = archive.Open(m.fs.ctx, set, volumes, outer, m.fs.scratch)
	return err
}

func (m *mount) close() {
	if m.Archive != nil {
		m.Archive.Close()
	}
	for _, volume := range m.volumes {
		volume.Close()
	}
}

func (m *mount) top() packedFolder { return packedFolder{mount: m, folder: m.Top} }

// spillsOut reports whether the archive's top belongs in the folder where it
// lies, rather than in one named after it. An extracted copy settles this, since
// the same files must not appear twice.
func (m *mount) spillsOut(extracted func(name string) (facts, error)) bool {
	files := 0
	folders, _ := m.top().list(func(string) { files++ })
	witnesses := m.witnesses(len(folders) > 0)
	if slices.ContainsFunc(witnesses, func(w archive.Member) bool {
		_, err := extracted(path.Join(m.stem, w.Name))
		return err == nil
	}) {
		return false
	}
	return files == 0 && len(folders) == 1 || slices.ContainsFunc(witnesses, func(w archive.Member) bool {
		twin, err := extracted(w.Name)
		return err == nil && twin.size == w.Size
	})
}

// witnesses returns files, named by their paths, that even a broken-off extraction would have made.
// A README at the top proves little, so they are taken from folders if there are any.
func (m *mount) witnesses(inFolders bool) []archive.Member {
	const firstByName, firstPacked, lastByName = 0, 1, 2
	var witnesses [3]archive.Member
	var prefixes [3]string
	for prefix, folder := range m.Top.Walk() {
		for member := range folder.Files() {
			if member.Size == 0 || inFolders && folder == m.Top {
				continue
			}
			isFirst := witnesses[firstByName].Size == 0
			if isFirst {
				witnesses[firstByName], prefixes[firstByName] = member, prefix
			}
			if isFirst || member.Compare(witnesses[firstPacked]) < 0 {
				witnesses[firstPacked], prefixes[firstPacked] = member, prefix
			}
			witnesses[lastByName], prefixes[lastByName] = member, prefix
		}
	}
	if witnesses[firstByName].Size == 0 {
		return nil
	}
	for i, prefix := range prefixes {
		witnesses[i].Name = prefix + witnesses[i].Name
	}
	return witnesses[:]
}

func unreadable(err error) *fault.Error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fault.Dataf(fault.Unreadable, "%w", err).WithHint("make it readable for this user, or move it out of the source")
}
