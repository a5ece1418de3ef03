package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// validator passes on whole characters, and fails where a stream stops being UTF-8 text.
type validator struct {
	in      io.Reader
	partial []byte // The start of a character that the last read cut.
	offset  int
	err     error
}

func (v *validator) Read(p []byte) (int, error) {
	if v.err != nil {
		return 0, v.err
	}
	if len(p) < utf8.UTFMax {
		return 0, io.ErrShortBuffer
	}
	n := copy(p, v.partial)
	more, err := v.in.Read(p[n:])
	data, sound := p[:n+more], 0
	for sound < len(data) && (err == io.EOF || utf8.FullRune(data[sound:])) {
		r, size := utf8.DecodeRune(data[sound:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			err = fault.New(fault.InvalidText, "the input is not UTF-8 text at byte %d; name its encoding with --encoding (shift_jis, euc-jp, utf-16, ...)", v.offset+sound)
			break
		}
		sound += size
	}
	v.partial, v.offset, v.err = slices.Clone(data[sound:]), v.offset+sound, err
	return sound, err
}

// eachLine visits every line with its LF, CRLF or CR. A byte order mark is dropped.
func eachLine(r io.Reader, visit func(line, end string) error) error {
	lines, searched := bufio.NewScanner(r), 0
	lines.Buffer(make([]byte, 0, 4096), MaxBlockBytes+len("\r\n")+utf8.UTFMax)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		at := bytes.IndexAny(data[searched:], "\r\n")
		size := searched + at + 1
		switch {
		case at >= 0 && data[size-1] == '\r' && size < len(data) && data[size] == '\n':
			size++
		case atEOF && at < 0:
			size = len(data)
		case at < 0 || data[size-1] == '\r' && size == len(data) && !atEOF:
			searched = max(0, len(data)-1)
			return 0, nil, nil
		}
		if searched = 0; size == 0 {
			return 0, nil, nil
		}
		return size, data[:size], nil
	})
	for first := true; lines.Scan(); first = false {
		whole := lines.Text()
		if first {
			whole = strings.TrimPrefix(whole, text.ByteOrderMark)
		}
		line := strings.TrimRight(whole, "\r\n")
		if lines.Err() != nil && line == whole { // Only part of a line.
			break
		}
		if err := visit(line, whole[len(line):]); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLarge("a line")
	}
	return lines.Err()
}

// Lines reads UTF-8 and hands on its lines in batches, each line with its end. A batch is what
// has arrived, so a line from a live pipe is not kept waiting for the next.
func Lines(in io.Reader, visit func(lines, ends []string) error) error {
	var lines, ends []string
	size := 0
	flush := func() (err error) {
		if lines != nil {
			err = visit(lines, ends)
		}
		lines, ends, size = nil, nil, 0
		return err
	}
	drained := false
	beforeWaiting := readerFunc(func(p []byte) (n int, err error) {
		if drained || size >= ChunkBytes {
			if err := flush(); err != nil {
				return 0, err
			}
		}
		n, err = in.Read(p)
		drained = n < len(p)
		return n, err
	})
	err := eachLine(bufio.NewReaderSize(&validator{in: beforeWaiting}, ChunkBytes), func(line, end string) error {
		lines, ends, size = append(lines, line), append(ends, end), size+len(line)+partOverhead
		return nil
	})
	return errors.Join(flush(), err)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
