package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salpack/salpack/internal/download/archivetest"
	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/testenv"
	"golang.org/x/sync/errgroup"
)

type (
	files = archivetest.Files
	kind  = archivetest.Rar
)

func noise(size int) string {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

var sample = files{"top/a.txt": "alpha", "top/empty": "", "top/sub/b.bin": noise(900) + "z", "top/z.txt": strings.Repeat("z", 300)}

var packers = map[string]func(testing.TB, files) string{
	"deflated.zip": func(t testing.TB, f files) string { return f.Zip(t, zip.Deflate) },
	"stored.zip":   func(t testing.TB, f files) string { return f.Zip(t, zip.Store) },
	"info.zip":     func(t testing.TB, f files) string { return infoZip(t, f) },
	"zip64.zip":    func(t testing.TB, f files) string { return infoZip(t, f, "-fz") },
	"7z.zip":       func(t testing.TB, f files) string { return f.SevenZip(t, "-tzip") },
	"plain.tar":    func(t testing.TB, f files) string { return f.Tar(t) },
	"a.tar.gz":     func(t testing.TB, f files) string { return f.TarGz(t) },
	"new.rar":      func(_ testing.TB, f files) string { return f.Rar(kind{Compressed: true})[0] },
	"old.rar":      func(_ testing.TB, f files) string { return f.Rar(kind{Old: true})[0] },
	"solid.rar":    func(_ testing.TB, f files) string { return f.Rar(kind{Solid: true, Compressed: true})[0] },
	"solid.7z":     func(t testing.TB, f files) string { return f.SevenZip(t) },
	"lzma.7z":      func(t testing.TB, f files) string { return f.SevenZip(t, "-ms=off", "-m0=lzma") },
	"ppmd.7z":      func(t testing.TB, f files) string { return f.SevenZip(t, "-m0=ppmd") },
}

func eachFormat(t *testing.T, test func(t *testing.T, name, packed string)) {
	for name, pack := range packers {
		t.Run(name, func(t *testing.T) { test(t, name, pack(t, sample)) })
	}
}

func newSpace(t testing.TB) *scratch.Space {
	t.Setenv(scratch.Variable, t.TempDir())
	space := scratch.New()
	t.Cleanup(func() { space.Close() })
	return space
}

func open(t testing.TB, space *scratch.Space, volumes files) (*Archive, error) {
	set := Sets(slices.Collect(maps.Keys(volumes)))[0]
	var readers []Volume
	for _, name := range set.Files {
		readers = append(readers, strings.NewReader(volumes[name]))
	}
	return Open(t.Context(), set, readers, nil, space)
}

// members returns every file, named by its path.
func members(a *Archive) (all []Member) {
	for prefix, folder := range a.Top.Walk() {
		for m := range folder.Files() {
			m.Name = prefix + m.Name
			all = append(all, m)
		}
	}
	return all
}

// readAll reads the members all at once.
func readAll(a *Archive) (files, error) {
	all := members(a)
	contents := make([][]byte, len(all))
	var group errgroup.Group
	for i, m := range slices.Backward(all) {
		group.Go(func() error {
			r, err := a.Open(m)
			if err != nil {
				return err
			}
			defer r.Close()
			contents[i], err = io.ReadAll(r)
			return err
		})
	}
	err := group.Wait()
	got := files{}
	for i, m := range all {
		got[m.Name] = string(contents[i])
	}
	return got, err
}

func extract(t testing.TB, space *scratch.Space, volumes files) (files, error) {
	a, err := open(t, space, volumes)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	return readAll(a)
}

func wantFiles(t *testing.T, volumes, want files) {
	t.Helper()
	if got, err := extract(t, newSpace(t), volumes); err != nil || !maps.Equal(got, want) {
		t.Fatalf("got %.20q, %v", got, err)
	}
}

func wantRefusal(t *testing.T, volumes files, code, text string) {
	t.Helper()
	_, err := open(t, newSpace(t), volumes)
	if err == nil || fault.Describe(err).Code != code || !strings.Contains(err.Error(), text) {
		t.Errorf("%q gave %v, want %s with %q", slices.Sorted(maps.Keys(volumes)), err, code, text)
	}
}

func TestEveryFormatReadsWhateverItsExtension(t *testing.T) {
	eachFormat(t, func(t *testing.T, name, packed string) {
		wantFiles(t, files{name: packed}, sample)
		wantFiles(t, files{"misnamed.zip": packed}, sample)
		wantFiles(t, files{name + ".001": packed[:100], name + ".002": packed[100:]}, sample)
	})
}

func TestGeneratedRarSatisfiesAnotherReader(t *testing.T) {
	for _, k := range []kind{{VolumeData: 500}, {Old: true, VolumeData: 500}} {
		first := filepath.Join(numbered("a.part%d.rar", sample.Rar(k)).Write(t, "dl"), "a.part1.rar")
		got, err := exec.Command(testenv.Program(t, "7z"), "x", "-so", first, "top/sub/b.bin").Output()
		if err != nil {
			testenv.Missing(t, "this 7z does not read rar: %v", err)
		}
		if string(got) != sample["top/sub/b.bin"] {
			t.Errorf("%+v: 7z read other bytes", k)
		}
	}
}

func TestTruncationIsNamed(t *testing.T) {
	eachFormat(t, func(t *testing.T, name, packed string) {
		space := newSpace(t)
		for size := range len(packed) {
			got, err := extract(t, space, files{name: packed[:size]})
			switch {
			case err == nil && name == "old.rar" && size > 20 && got["top/a.txt"] == "alpha":
				// Cut exactly between two files, it looks like one from before there were end marks.
			case err == nil && maps.Equal(got, sample):
			case err == nil || fault.Describe(err).Code != fault.Truncated:
				t.Fatalf("%d of %d bytes gave %d files and %v", size, len(packed), len(got), err)
			}
		}
	})
}

func TestDamageNeverGivesWrongBytes(t *testing.T) {
	eachFormat(t, func(t *testing.T, name, packed string) {
		if name == "plain.tar" {
			return // it has no checksum of contents
		}
		space, refused := newSpace(t), 0
		for at := 0; at < len(packed); at += 7 {
			bad := []byte(packed)
			bad[at] ^= 0x10
			got, err := extract(t, space, files{name: string(bad)})
			if err != nil {
				if refused++; fault.KindOf(err) != fault.Data {
					t.Fatalf("byte %d: %v is not a fault of the data", at, err)
				}
				continue
			}
			for member, content := range got {
				if want, known := sample[member]; known && content != want {
					t.Fatalf("byte %d changed %s unnoticed", at, member)
				}
			}
		}
		if refused == 0 {
			t.Fatal("no damage was noticed")
		}
	})
}

func TestRandomAccessChecksTheSum(t *testing.T) {
	packed := sample.Zip(t, zip.Store)
	for packed, want := range map[string]error{packed: nil, strings.Replace(packed, "alpha", "alphA", 1): errChecksum} {
		a, _ := open(t, newSpace(t), files{"a.zip": packed})
		r, _ := a.Open(members(a)[0])
		got := make([]byte, 2)
		if _, err := r.(io.ReaderAt).ReadAt(got, 1); err != want || err == nil && string(got) != "lp" {
			t.Errorf("ReadAt = %q, %v, want %v", got, err, want)
		}
	}
}

// flaky fails one read.
type flaky struct {
	Volume
	countdown atomic.Int64
}

var errNetwork = errors.New("connection lost")

func (f *flaky) ReadAt(p []byte, offset int64) (int, error) {
	if f.countdown.Add(-1) == 0 {
		return 0, errNetwork
	}
	return f.Volume.ReadAt(p, offset)
}

func TestFailedReadIsNotDamageAndCanBeRetried(t *testing.T) {
	eachFormat(t, func(t *testing.T, name, packed string) {
		space := newSpace(t)
		for n := int64(1); ; n++ {
			volume := &flaky{Volume: strings.NewReader(packed)}
			volume.countdown.Store(n)
			a, err := Open(t.Context(), Sets([]string{name})[0], []Volume{volume}, nil, space)
			if err == nil {
				var got files
				var again error
				if got, err = readAll(a); err != nil {
					got, again = readAll(a)
				}
				if !maps.Equal(got, sample) {
					t.Fatalf("after read %d failed, a retry gave %v", n, again)
				}
				a.Close()
			}
			if err != nil && (!errors.Is(err, errNetwork) || fault.KindOf(err) != fault.Failure) {
				t.Fatalf("the failure of read %d became %v", n, err)
			}
			if volume.countdown.Load() > 0 {
				return
			}
		}
	})
}

func numbered(pattern string, volumes []string) files {
	named := files{}
	for i, volume := range volumes {
		named[fmt.Sprintf(pattern, i+1)] = volume
	}
	return named
}

func TestRarVolumes(t *testing.T) {
	for _, k := range []kind{{VolumeData: 500}, {VolumeData: 500, Old: true}, {VolumeData: 600, Solid: true, Compressed: true}} {
		v := sample.Rar(k)
		wantFiles(t, numbered("a 2.part%02d.RAR", v), sample)
		wantFiles(t, files{"a.rar": v[0], "a.r00": v[1], "a.r01": v[2]}, sample)
		wantRefusal(t, files{"a.part1.rar": v[0]}, MissingVolume, "after a.part1.rar")
		wantRefusal(t, files{"a.part1.rar": v[0], "a.part2.rar": v[1]}, MissingVolume, "after a.part2.rar")
		wantRefusal(t, files{"a.part1.rar": v[0], "a.part3.rar": v[2]}, MissingVolume, "before a.part3.rar")
		wantRefusal(t, files{"a.part2.rar": v[1], "a.part3.rar": v[2]}, MissingVolume, "before a.part2.rar")
	}
	whole := sample.Rar(kind{})[0]
	wantRefusal(t, files{"a.part1.rar": whole, "a.part2.rar": whole}, fault.Unreadable, "a.part2.rar is named like")
}

func TestRarOfMoreThanOneBatch(t *testing.T) {
	many := files{}
	for i := range rarBatch + 3 {
		many[fmt.Sprint(i)] = fmt.Sprint("file ", i)
	}
	wantFiles(t, files{"a.rar": many.Rar(kind{})[0]}, many)
}

func TestRefusals(t *testing.T) {
	packed := sample.Zip(t, zip.Store)
	wantRefusal(t, files{"a.zip.001": packed[:100]}, MissingVolume, "after a.zip.001")
	wantRefusal(t, files{"a.zip": packed, "a.z01": "x"}, fault.Unreadable, ".z01")
	wantRefusal(t, files{"a.zip": "\n<!DOCTYPE html>Quota exceeded"}, fault.Unreadable, "web page")
	wantRefusal(t, files{"a.zip": files{`a\..\..\x`: ""}.Zip(t, zip.Store)}, fault.Unreadable, "leads out")
	wantRefusal(t, files{"a.zip": files{strings.Repeat("a/", 600) + "x": ""}.Zip(t, zip.Store)}, fault.OverLimit, "path")
	for _, switches := range [][]string{{"-pword"}, {"-pword", "-mhe=on"}, {"-pword", "-tzip"}} {
		wantRefusal(t, files{"a.7z": sample.SevenZip(t, switches...)}, Encrypted, "encrypted")
	}
}

func TestExpansionIsRefusedFromTheHeaders(t *testing.T) {
	for _, size := range []uint64{9 << 30, 1 << 63} {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		w.CreateRaw(&zip.FileHeader{Name: "zeros", Method: zip.Deflate, UncompressedSize64: size})
		w.Close()
		wantRefusal(t, files{"a.zip": out.String()}, fault.OverLimit, "expands")
	}
}

func TestMemberCountIsRefusedBeforeLoading(t *testing.T) {
	const smallestFile = "\x00\x00\x74\x00\x00\x07\x00"
	wantRefusal(t, files{"a.rar": "Rar!\x1a\x07\x00" + strings.Repeat(smallestFile, MaxMembers+1)}, fault.OverLimit, "files")

	packed := []byte(infoZip(t, sample, "-fz"))
	littleEndian.PutUint64(packed[bytes.LastIndex(packed, []byte(zipEnd64Magic))+32:], MaxMembers+1)
	wantRefusal(t, files{"a.zip": string(packed)}, fault.OverLimit, "files")

	const listOfFiles = "\x01\x05\xff" // and their number, in 8 bytes
	header := littleEndian.AppendUint64([]byte(listOfFiles), 1<<20+1)
	start := littleEndian.AppendUint32(littleEndian.AppendUint64(make([]byte, 8), uint64(len(header))), crc32.ChecksumIEEE(header))
	signature := littleEndian.AppendUint32([]byte("7z\xbc\xaf\x27\x1c\x00\x04"), crc32.ChecksumIEEE(start))
	wantRefusal(t, files{"a.7z": string(slices.Concat(signature, start, header))}, fault.OverLimit, "files")
}

// infoZip packs the files with the zip program, and a comment.
func infoZip(t testing.TB, f files, switches ...string) string {
	path := filepath.Join(t.TempDir(), "a.zip")
	command := exec.Command(testenv.Program(t, "zip"), append(switches, "-rz", path, ".")...)
	command.Dir, command.Stdin = f.Write(t, "files"), strings.NewReader("a comment\n")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("zip: %v\n%s", err, output)
	}
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(packed)
}

func TestZipOfMoreFilesThanSixteenBitsCount(t *testing.T) {
	many := files{}
	for number := range 1<<16 + 3 {
		many[fmt.Sprint(number)] = ""
	}
	packed := many.Zip(t, zip.Store)
	// Some programs write no ZIP64 records, and let the count wrap.
	at := strings.LastIndex(packed, zipEnd64Magic)
	wrapped := packed[:at] + zipEndMagic + "\x00\x00\x00\x00\x03\x00\x03\x00" + packed[at+40:at+44] + packed[at+48:at+52] + "\x00\x00"
	for _, packed := range []string{packed, wrapped} {
		if a, err := open(t, newSpace(t), files{"a.zip": packed}); err != nil || len(members(a)) != len(many) {
			t.Errorf("not all were listed: %v", err)
		}
	}
}

func TestZip64FieldHoldsOnlyTheNumbersThatOverflow(t *testing.T) {
	size, packedSize, offset := uint64(1<<32-1), uint64(7), uint64(1<<32-1)
	widen([]byte("UT\x01\x00?"+"\x01\x00\x10\x00"+"\x02\x00\x00\x00\x01\x00\x00\x00"+"\x03\x00\x00\x00\x02\x00\x00\x00"), &size, &packedSize, &offset)
	if size != 1<<32+2 || packedSize != 7 || offset != 2<<32+3 {
		t.Errorf("got %d, %d and %d", size, packedSize, offset)
	}
}

func TestHugeDictionaryIsRefused(t *testing.T) {
	const twoGiB = 38
	if _, err := newLZMA2([]byte{twoGiB}, 4<<30, nil); err != errDictionary {
		t.Fatal(err)
	}
}

func TestNames(t *testing.T) {
	packed := files{`win\a.txt`: "1", "caf\x82.txt": "2", "/abs/./b": "3", "__MACOSX/win/._a.txt": "", "win/Thumbs.db": ""}
	wantFiles(t, files{"a.zip": packed.Zip(t, zip.Store)}, files{"win/a.txt": "1", "café.txt": "2", "abs/b": "3"})
}

func TestLinksStayInTheArchive(t *testing.T) {
	content := files{"d/a": "alpha"}
	wantFiles(t, files{"a.tar": content.Tar(t,
		&tar.Header{Typeflag: tar.TypeLink, Name: "hard", Linkname: "d/a"},
		&tar.Header{Typeflag: tar.TypeSymlink, Name: "e/soft", Linkname: "../d/a"},
	)}, files{"d/a": "alpha", "hard": "alpha", "e/soft": "alpha"})

	outside := filepath.Join(files{"private": "x"}.Write(t, "outside"), "private")
	_, err := extract(t, newSpace(t), files{"a.tar": content.Tar(t, &tar.Header{Typeflag: tar.TypeSymlink, Name: "out", Linkname: outside})})
	if err == nil || !strings.Contains(err.Error(), "it is a link") {
		t.Fatalf("a link to the outside gave %v", err)
	}
}

func TestLinkToALinkIsFollowed(t *testing.T) {
	link := func(name, target string) *tar.Header {
		return &tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
	}
	wantFiles(t, files{"a.tar": files{"c": "x"}.Tar(t, link("a", "b"), link("b", "c"))}, files{"a": "x", "b": "x", "c": "x"})
	if _, err := extract(t, newSpace(t), files{"a.tar": files{}.Tar(t, link("a", "b"), link("b", "a"))}); err == nil {
		t.Error("a loop of links was read")
	}
}

func TestLinksCountTowardsExpansion(t *testing.T) {
	var links []*tar.Header
	for number := range 12_000 {
		links = append(links, &tar.Header{Typeflag: tar.TypeLink, Name: fmt.Sprint(number), Linkname: "large"})
	}
	wantRefusal(t, files{"a.tar": files{"large": strings.Repeat("x", 1<<20)}.Tar(t, links...)}, fault.OverLimit, "expands")
}

func TestFoldersHaveALimit(t *testing.T) {
	wantRefusal(t, files{"a.zip": files{strings.Repeat("a/", MaxDepth+1) + "file": ""}.Zip(t, zip.Store)}, fault.OverLimit, "deeper")
	deep := files{}
	for number := range MaxFolders/MaxDepth + 1 {
		deep[fmt.Sprint(number, strings.Repeat("/a", MaxDepth-1), "/file")] = ""
	}
	wantRefusal(t, files{"a.zip": deep.Zip(t, zip.Store)}, fault.OverLimit, "more than the limit")
}

func TestOnlySolidArchivesUseScratchAndOnlyOnceRead(t *testing.T) {
	eachFormat(t, func(t *testing.T, name, packed string) {
		a, _ := open(t, newSpace(t), files{name: packed})
		count := func() int {
			found, _ := filepath.Glob(filepath.Join(os.Getenv(scratch.Variable), "*", "*"))
			return len(found)
		}
		listed := count()
		readAll(a)
		read := count()
		a.Close()
		solid := slices.Contains([]string{"a.tar.gz", "solid.rar", "solid.7z", "ppmd.7z"}, name)
		if listed != 0 || (read == 1) != solid || count() != 0 {
			t.Fatalf("scratch files: %d once listed, %d once read, %d once closed", listed, read, count())
		}
	})
}

func TestSets(t *testing.T) {
	var got []string
	for _, set := range Sets([]string{
		"b.7z.002", "b.7z.001", "c.part10.rar", "c.part9.rar", "DIEM.tar (1).gz", "DIEM.tar.gz", "gt.zip.zip", "x.json.ZIP",
		"subject.r01", "frame.001", "a.json.gz", "._b.zip", "a.jpg",
	}) {
		got = append(got, set.Stem+"="+strings.Join(set.Files, "+"))
	}
	want := []string{"DIEM=DIEM.tar (1).gz", "DIEM=DIEM.tar.gz", "b=b.7z.001+b.7z.002", "c=c.part9.rar+c.part10.rar", "gt=gt.zip.zip", "x.json=x.json.ZIP"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
}

func FuzzOpen(f *testing.F) {
	for name, pack := range packers {
		if !strings.HasSuffix(name, ".7z") { // these need a program
			f.Add([]byte(pack(f, files{"a/b": "alpha", "c": "gamma"})))
		}
	}
	space := newSpace(f)
	f.Fuzz(func(t *testing.T, packed []byte) {
		a, err := open(t, space, files{"a.tar": string(packed)})
		if err == nil {
			defer a.Close()
			if a.quota.bytes.Load() < 1<<20 {
				_, err = readAll(a)
			}
		}
		if err != nil && (fault.KindOf(err) != fault.Data || strings.Contains(err.Error(), "runtime error")) {
			t.Fatal(err)
		}
	})
}
