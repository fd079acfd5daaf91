package archive

import (
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
)

// memberList holds a member in some 20 bytes, since an archive of frames has a million: it records
// only how each differs from the one before. Every page starts afresh, so that a search can begin there.
type memberList struct {
	records []byte
	pages   []int // where each starts in the records
	count   int
	last    Member
}

const membersPerPage = 32

// replace makes the list hold the given members, by name. Of several with one name the last counts, as it would on extraction.
func (l *memberList) replace(members []Member) {
	slices.SortFunc(members, func(a, b Member) int {
		if order := strings.Compare(a.Name, b.Name); order != 0 {
			return order
		}
		return b.Compare(a)
	})
	*l = memberList{records: l.records[:0], pages: l.pages[:0]}
	for _, m := range slices.CompactFunc(members, func(a, b Member) bool { return a.Name == b.Name }) {
		l.add(m)
	}
	l.records = slices.Clone(l.records) // without room to grow
}

func (l *memberList) add(m Member) {
	if l.count%membersPerPage == 0 {
		l.pages, l.last = append(l.pages, len(l.records)), Member{}
	}
	l.records = appendRecord(l.records, m, l.last)
	l.count, l.last = l.count+1, m
}

// from yields the members from the start of a page to the end of the list.
func (l memberList) from(page int) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		var m Member
		var records []byte
		for n := page * membersPerPage; n < l.count; n++ {
			if n%membersPerPage == 0 {
				m, records = Member{}, l.records[l.pages[n/membersPerPage]:]
			}
			if records = m.advance(records); !yield(m) {
				return
			}
		}
	}
}

// find needs a sorted list.
func (l memberList) find(name string) (Member, bool) {
	after := sort.Search(len(l.pages), func(page int) bool {
		var first Member
		first.advance(l.records[l.pages[page]:])
		return first.Name > name
	})
	for m := range l.from(max(0, after-1)) {
		if m.Name >= name {
			return m, m.Name == name
		}
	}
	return Member{}, false
}

const (
	crcFlag = 1 << iota
	linkFlag
	storedFlag
)

// appendRecord writes the flags, the lengths of the name's kept head, kept tail and new middle, the changes in the numbers, and that middle.
func appendRecord(records []byte, m, before Member) []byte {
	head, tail, shorter := 0, 0, min(len(m.Name), len(before.Name))
	for head < shorter && m.Name[head] == before.Name[head] {
		head++
	}
	for head+tail < shorter && m.Name[len(m.Name)-1-tail] == before.Name[len(before.Name)-1-tail] {
		tail++
	}
	middle := m.Name[head : len(m.Name)-tail]
	for _, number := range [...]int64{
		flagIf(m.HasCRC, crcFlag) | flagIf(m.link, linkFlag) | flagIf(m.stored, storedFlag),
		int64(head), int64(tail), int64(len(middle)),
		m.Size - before.Size, m.Mark - before.Mark, int64(m.index - before.index), m.offset - before.offset, m.length - before.length,
	} {
		records = binary.AppendVarint(records, number)
	}
	return append(records, middle...)
}

func flagIf(set bool, flag int64) int64 {
	if set {
		return flag
	}
	return 0
}

// advance turns a member into the next by the first record, and returns the others.
func (m *Member) advance(records []byte) []byte {
	var numbers [9]int64
	for i := range numbers {
		number, width := binary.Uvarint(records)
		numbers[i], records = int64(number>>1)^-int64(number&1), records[width:] // binary.Varint, which is not inlined
	}
	flags, head, tail, middle := numbers[0], numbers[1], int(numbers[2]), numbers[3]
	m.HasCRC, m.link, m.stored = flags&crcFlag != 0, flags&linkFlag != 0, flags&storedFlag != 0
	m.Name = m.Name[:head] + string(records[:middle]) + m.Name[len(m.Name)-tail:]
	m.Size += numbers[4]
	m.Mark += numbers[5]
	m.index += int(numbers[6])
	m.offset += numbers[7]
	m.length += numbers[8]
	return records[middle:]
}
