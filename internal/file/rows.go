package file

import (
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// Lines returns the lines of a UTF-8 file, without a byte order mark or line ends.
func Lines(path string) ([]string, error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	content := string(data)
	if err := text.Validate(content); err != nil {
		return nil, fault.New(fault.InvalidText, "%s: %v", path, err)
	}
	var lines []string
	for line := range text.Lines(strings.TrimPrefix(content, text.ByteOrderMark)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, nil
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
