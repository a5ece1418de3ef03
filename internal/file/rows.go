package file

import (
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// Text returns the contents of a UTF-8 file, without a byte order mark.
func Text(path string) (string, error) {
	data, err := Read(path)
	if err != nil {
		return "", err
	}
	content := string(data)
	if err := text.Validate(content); err != nil {
		return "", fault.New(fault.InvalidText, "%s: %v", path, err)
	}
	if strings.Contains(content, "\x00") {
		return "", fault.New(fault.InvalidText, "%s has NUL bytes, as UTF-16 does; save it as UTF-8", path)
	}
	return strings.TrimPrefix(content, text.ByteOrderMark), nil
}

// Lines returns the lines of a UTF-8 file, without their ends.
func Lines(path string) ([]string, error) {
	content, err := Text(path)
	var lines []string
	for line := range text.Lines(content) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}

// Rows returns the rows of a tab-separated file that are not blank. Each must have that many columns.
func Rows(path string, columns int) ([][]string, error) {
	lines, err := Lines(path)
	var rows [][]string
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		row := strings.Split(line, "\t")
		for len(row) > columns && strings.TrimSpace(row[len(row)-1]) == "" {
			row = row[:len(row)-1]
		}
		if len(row) != columns {
			return nil, fault.New(fault.InvalidArgument, "%s:%d: expected %d tab-separated columns, found %d", path, i+1, columns, len(row))
		}
		rows = append(rows, row)
	}
	return rows, err
}
