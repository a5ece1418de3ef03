package file

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// Pairs returns rows of Japanese and English, from TMX or from two tab-separated columns in either order.
func Pairs(path string) ([][]string, error) {
	if strings.HasSuffix(strings.ToLower(strings.TrimSuffix(path, ".zst")), ".tmx") {
		return translationUnits(path)
	}
	rows, err := Rows(path, 2)
	// Quotation marks are text, unless a spreadsheet has put them around every cell.
	bare := func(s string) bool { return len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' }
	quoted := !slices.ContainsFunc(rows, func(row []string) bool { return slices.ContainsFunc(row, bare) })
	var japanese [2]int
	for _, row := range rows {
		for column, s := range row {
			if quoted {
				row[column] = strings.ReplaceAll(s[1:len(s)-1], `""`, `"`)
			}
			if strings.ContainsFunc(s, text.IsHiragana) {
				japanese[column]++
			}
		}
	}
	for i := 0; i < len(rows) && japanese[1] > japanese[0]; i++ {
		rows[i][0], rows[i][1] = rows[i][1], rows[i][0]
	}
	return rows, err
}

// segment is the text of a TMX seg. Of the inline elements only hi holds text; the rest hold native codes.
type segment string

func (s *segment) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	var own strings.Builder
	for depth := 1; depth > 0; {
		token, err := d.Token()
		switch t := token.(type) {
		case xml.CharData:
			own.Write(t)
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if t.Name.Local == "hi" {
				depth++
			} else {
				err = d.Skip()
			}
		}
		if err != nil {
			return err
		}
	}
	*s = segment(strings.Join(strings.Fields(own.String()), " "))
	return nil
}

func translationUnits(path string) (rows [][]string, err error) {
	content, err := Text(path)
	if err != nil {
		return nil, err
	}
	var tmx struct {
		Units []struct {
			Variants []struct {
				Language string  `xml:"lang,attr"`
				Text     segment `xml:"seg"`
			} `xml:"tuv"`
		} `xml:"body>tu"`
	}
	decoder := xml.NewDecoder(strings.NewReader(content))
	// Text has checked that the bytes are UTF-8, whatever the declaration of a converted file still says.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	if err := decoder.Decode(&tmx); err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s is not TMX: %v", path, err)
	}
	for _, unit := range tmx.Units {
		row := make([]string, 2)
		for _, v := range unit.Variants {
			code, _, _ := strings.Cut(strings.ReplaceAll(v.Language, "_", "-"), "-")
			if language, ok := text.ParseLanguage(code); ok {
				row[language] = string(v.Text)
			}
		}
		if row[0] != "" && row[1] != "" {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, fault.New(fault.InvalidArgument, "%s has no unit with both a ja and an en variant", path)
	}
	return rows, nil
}
