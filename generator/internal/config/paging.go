package config

import "slices"

// Paging is a named way to page.
type Paging struct {
	Kind         string   `yaml:"kind" oneof:"offset page token link"`
	Position     string   `yaml:"position"`
	Carry        []string `yaml:"carry"`
	Size         string   `yaml:"size"`
	PageSize     int      `yaml:"pageSize"`
	FromZero     bool     `yaml:"fromZero"`
	Aligned      bool     `yaml:"aligned"`
	Items        string   `yaml:"items"`
	Total        string   `yaml:"total"`
	More         string   `yaml:"more"`
	Next         string   `yaml:"next"`
	NextHeader   string   `yaml:"nextHeader"`
	NextFromLast string   `yaml:"nextFromLast"`
}

// fault says what is wrong with a preset, or returns "".
func (p Paging) fault() string {
	sources := slices.DeleteFunc([]string{p.Next, p.NextHeader, p.NextFromLast}, func(s string) bool { return s == "" })
	switch {
	case p.Position == "":
		return "needs position, the name of the query parameter that says where a page starts"
	case p.PageSize < 0 || p.PageSize > 0 && p.Size == "":
		return "can have a pageSize only above 0, and with size, the query parameter to send it in"
	case p.Kind == "token" && len(sources) != 1:
		return "needs exactly one of next, nextHeader and nextFromLast, to say where the token comes from"
	case p.Kind != "token" && (p.NextHeader != "" || p.NextFromLast != ""):
		return "has nextHeader or nextFromLast, which are for kind token"
	case p.Kind != "token" && p.Kind != "link" && p.Next != "":
		return "has next, which is for the kinds token and link"
	case p.Kind != "link" && len(p.Carry) > 0:
		return "has carry, which is for kind link"
	case p.Kind != "page" && p.FromZero:
		return "has fromZero, which is for kind page"
	case p.Aligned && (p.Size == "" || p.Kind != "" && p.Kind != "offset"):
		return "has aligned, which is for kind offset with a size"
	default:
		return ""
	}
}
