package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/httpapi"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/rest"
)

// defaultPageSize is sent where neither toolmill.yaml nor the spec has a size.
const defaultPageSize = 100

func (d *draft) choosePaging() {
	name := cmp.Or(d.entry.Paging, d.file.Defaults.Paging)
	preset, found := d.file.Paging.Get(name)
	var query []string
	for _, param := range d.op.Params {
		if param.In == "query" {
			query = append(query, param.Name)
		}
	}
	for _, needed := range []string{preset.Position, preset.Size} {
		if found && needed != "" && !slices.Contains(query, needed) {
			found = false
			if d.entry.Paging != "" {
				d.fail(
					d.entry.At,
					"paging %q needs the query parameter %q, which %s lacks%s",
					name,
					needed,
					d.op.Route(),
					suggest.DidYouMean(needed, query),
				)
			}
		}
	}
	if !found {
		if d.entry.PageSize != 0 {
			d.fail(d.entry.At, "pageSize is set, but no paging applies to %s", d.op.Route())
		}
		return
	}
	d.taken.Claim(httpapi.CursorArg)
	kinds := map[string]rest.PagingKind{"page": rest.ByPage, "token": rest.ByToken, "link": rest.ByLink}
	paging := &rest.Paging{
		Kind:         kinds[preset.Kind],
		Position:     preset.Position,
		Size:         preset.Size,
		PageSize:     cmp.Or(d.entry.PageSize, preset.PageSize),
		FromZero:     preset.FromZero,
		Aligned:      preset.Aligned,
		Items:        preset.Items,
		Total:        preset.Total,
		More:         preset.More,
		Next:         preset.Next,
		NextHeader:   preset.NextHeader,
		NextFromLast: preset.NextFromLast,
	}
	for _, carried := range preset.Carry {
		if slices.Contains(query, carried) {
			paging.Carry = append(paging.Carry, carried)
		}
	}
	d.request.Paging = paging
	if !d.locateItems(paging) {
		d.request.Paging = nil
		delete(d.taken, httpapi.CursorArg)
		if d.entry.Paging != "" {
			d.fail(
				d.entry.At,
				"paging %q finds no list at items: %q in the response of %s",
				name,
				preset.Items,
				d.op.Route(),
			)
		}
	}
}

// locateItems fits a preset to the response, whose list may be the response
// itself or its only member that is one. It reports false if the spec shows
// that there is no such list, since a cursor would then never come.
func (d *draft) locateItems(paging *rest.Paging) bool {
	switch {
	case d.response == nil || d.response.Types != schema.Array && len(d.response.Properties) == 0:
		return true
	case d.response.Types == schema.Array:
		paging.Items, paging.Total = "", ""
		return true
	}
	first, _, _ := strings.Cut(paging.Items, ".")
	var lists []string
	for _, property := range d.response.Properties {
		if property.Name == first || property.Name == paging.Items {
			return true
		}
		if property.Schema.Get().Types&schema.Array != 0 {
			lists = append(lists, property.Name)
		}
	}
	if len(lists) == 1 {
		paging.Items = lists[0]
	}
	return len(lists) == 1
}

// pagesBy reports whether the cursor stands for a parameter, and takes the
// page size from the spec where toolmill.yaml has none.
func (d *draft) pagesBy(param *spec.Param, s *schema.Schema) bool {
	paging := d.request.Paging
	if paging == nil || param.In != "query" {
		return false
	}
	if param.Name == paging.Size {
		size, _ := strconv.Atoi(string(s.Default)) // zero if the spec has none
		paging.PageSize = cmp.Or(paging.PageSize, max(size, 0), defaultPageSize)
	}
	return param.Name == paging.Size || param.Name == paging.Position || slices.Contains(paging.Carry, param.Name)
}

func (d *draft) addCursor() {
	if d.request.Paging != nil {
		d.offer(httpapi.CursorArg, origin{name: httpapi.CursorArg}, &schema.Schema{Types: schema.String}, false)
		d.argument(httpapi.CursorArg)
	}
}
