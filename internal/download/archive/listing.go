package archive

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/litter"
	"github.com/salpack/salpack/internal/spool"
	"golang.org/x/text/encoding/charmap"
)

// The limits hold for an archive together with all the archives within it.
const (
	// MaxMembers and MaxFolders are the most files and folders that an archive may have.
	MaxMembers = 2_000_000
	MaxFolders = 100_000
	// An archive may expand to FreeExpansion bytes plus MaxExpansion times its size.
	FreeExpansion = 8 << 30
	MaxExpansion  = 200
	// MaxNameLength is the longest path of a member, in bytes.
	MaxNameLength = 1024
	// MaxDepth is how many folders may lie one within another.
	MaxDepth = 64
	// MaxDictionary is the most memory that an archive may ask of its decoder.
	MaxDictionary = 512 << 20
)

var (
	errTooManyMembers = overLimit("the archive has more than the limit of %d files", MaxMembers)
	errTooManyFolders = overLimit("the archive has more than the limit of %d folders", MaxFolders)
	errDictionary     = overLimit("the archive needs a dictionary above the limit of %d MiB", MaxDictionary>>20)
)

// quota is what an outermost archive and those within it may still hold.
type quota struct {
	members, folders, bytes atomic.Int64
	maxBytes                int64
}

func newQuota(packed int64) *quota { return &quota{maxBytes: FreeExpansion + MaxExpansion*packed} }

func (q *quota) refund(l *listing) {
	q.members.Add(-l.count)
	q.folders.Add(-l.folders)
	q.bytes.Add(-l.bytes)
}

// listing collects members, which come in the order of the archive.
type listing struct {
	quota                 *quota
	count, folders, bytes int64 // taken from the quota
	top                   *Folder
	members               *spool.Sorter[Member]
	targets               map[int]string // of links, by index

	// Neighbours mostly share a folder, whose path then needs no second look.
	lastPath   string
	lastFolder *Folder
}

func newListing(q *quota) *listing {
	top := &Folder{members: new(spool.Index[Member]), prefix: spool.NumberKey(0)}
	return &listing{quota: q, top: top, members: spool.NewSorter(codeMember), lastFolder: top, targets: map[int]string{}}
}

// charge counts entries and their size against the limits.
func (l *listing) charge(entries, size int64) error {
	if size < 0 || size > l.quota.maxBytes {
		size = l.quota.maxBytes + 1
	}
	l.count, l.bytes = l.count+entries, l.bytes+size
	members, bytes := l.quota.members.Add(entries), l.quota.bytes.Add(size)
	if members > MaxMembers {
		return errTooManyMembers
	}
	if bytes > l.quota.maxBytes {
		return overLimit("the archive expands to more than the limit of %d GiB plus %d times its size", FreeExpansion>>30, MaxExpansion)
	}
	return nil
}

// add takes a member whose name is its path as the archive has it.
func (l *listing) add(m Member) error {
	if err := l.charge(1, m.Size); err != nil {
		return err
	}
	if len(m.Name) > MaxNameLength {
		return overLimit("a path in the archive is longer than the limit of %d bytes", MaxNameLength)
	}
	clean := cleanName(m.Name)
	if clean == ".." || strings.HasPrefix(clean, "../") {
		return fault.Dataf(fault.Unreadable, "the path %q leads out of the archive", clean).WithHint("get the archive from a source that you trust")
	}
	folderPath, name := path.Split(clean)
	if folderPath != l.lastPath {
		folder, err := l.makeFolder(folderPath)
		if err != nil {
			return err
		}
		l.lastPath, l.lastFolder = folderPath, folder
	}
	if l.lastFolder != nil && !litter.Is(name) {
		l.members.Add(l.lastFolder.prefix+name, m)
	}
	return nil
}

// makeFolder returns nil for a folder that is litter or lies in some.
func (l *listing) makeFolder(folderPath string) (*Folder, error) {
	names := strings.FieldsFunc(folderPath, func(r rune) bool { return r == '/' })
	if slices.ContainsFunc(names, litter.Is) {
		return nil, nil
	}
	if len(names) > MaxDepth {
		return nil, overLimit("a path in the archive is deeper than the limit of %d folders", MaxDepth)
	}
	folder := l.top
	for _, name := range names {
		if folder.subs[name] == nil {
			if l.folders++; l.quota.folders.Add(1) > MaxFolders {
				return nil, errTooManyFolders
			}
			if folder.subs == nil {
				folder.subs = map[string]*Folder{}
			}
			folder.subs[strings.Clone(name)] = &Folder{members: l.top.members, prefix: spool.NumberKey(int(l.folders))}
		}
		folder = folder.subs[name]
	}
	return folder, nil
}

// addLink adds a member that stands for the one at target, which is relative to
// the link's own folder if the link is symbolic.
func (l *listing) addLink(index int, name, target string, symbolic bool) error {
	switch {
	case len(target) > MaxNameLength:
	case !symbolic:
		l.targets[index] = cleanName(target)
	case !path.IsAbs(target):
		l.targets[index] = cleanName(path.Dir(cleanName(name)) + "/" + target)
	}
	return l.add(Member{Name: name, index: index, link: true})
}

func cleanName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // zip's own default, in which every byte is a letter
	}
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// finish sorts the members, and gives links the contents of their targets.
func (l *listing) finish() error {
	if *l.top.members = l.members.Finish(); len(l.targets) == 0 {
		return nil
	}
	for _, folder := range l.top.Walk() {
		for m := range folder.Files() {
			if m.link {
				// A link counts as a copy, since it is read as one.
				m = l.follow(m)
				if err := l.charge(0, m.Size); err != nil {
					return err
				}
			}
			l.members.Add(folder.prefix+m.Name, m)
		}
	}
	*l.top.members = l.members.Finish()
	return nil
}

// follow returns a link's file under the link's name, or else the link.
func (l *listing) follow(link Member) Member {
	const maxHops = 8
	for m, hops := link, 0; hops < maxHops; hops++ {
		var found bool
		if m, found = l.top.Find(l.targets[m.index]); !found {
			break
		} else if !m.link {
			m.Name = link.Name
			return m
		}
	}
	return link
}
