package download

import (
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/salpack/salpack/internal/download/archive"
	"github.com/salpack/salpack/internal/storage"
)

// packedFolder is a folder in an archive.
type packedFolder struct {
	mount  *mount
	prefix string // empty, or ends in a slash
	folder *archive.Folder
}

func (p packedFolder) container() *mount { return p.mount }

func (p packedFolder) display(name string) string {
	return strings.TrimSuffix(p.mount.shown+"/"+p.prefix+name, "/")
}

func (p packedFolder) sub(name string) layer {
	return packedFolder{p.mount, p.prefix + name + "/", p.folder.Sub(name)}
}

func (p packedFolder) list(file func(string)) (folders []string, err error) {
	for m := range p.folder.Files() {
		file(m.Name)
	}
	return p.folder.Subs(), nil
}

func memberFacts(m archive.Member) facts {
	return facts{name: m.Name, size: m.Size, mark: strconv.FormatInt(m.Mark, 16), isCRC: m.HasCRC}
}

func (p packedFolder) statAll(visit func(facts)) error {
	for m := range p.folder.Files() {
		visit(memberFacts(m))
	}
	return nil
}

func (p packedFolder) find(name string) (archive.Member, error) {
	if m, found := p.folder.Find(name); found {
		return m, nil
	}
	return archive.Member{}, fs.ErrNotExist
}

func (p packedFolder) stat(name string) (facts, error) {
	m, err := p.find(name)
	return memberFacts(m), err
}

func (p packedFolder) open(name string) (fs.File, error) {
	m, err := p.find(name)
	if err != nil {
		return nil, err
	}
	r, err := p.mount.Open(m)
	if err != nil {
		return nil, err
	}
	return newFile(r, memberFacts(m)), nil
}

func (p packedFolder) openVolume(name string) (storage.Reader, error) {
	m, err := p.find(name)
	if err != nil {
		return nil, err
	}
	if inPlace, err := p.mount.Section(m); err != nil || inPlace != nil {
		return section{inPlace, io.NopCloser(nil)}, err
	}
	return p.mount.fs.copyToScratch(p, name)
}
