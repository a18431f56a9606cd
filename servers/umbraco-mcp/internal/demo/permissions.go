package demo

import (
	"net/http"
	"slices"
	"strings"
)

// forbidden returns a handler that answers 403 for each route beyond the API user.
func (m *cms) forbidden() router {
	refused := router{}
	for pattern := range m.routes {
		section, permission := needs(pattern)
		lacksSection := section != "" && !slices.Contains(m.opts.User.Sections, "Umb.Section."+section)
		lacksPermission := permission != "" && !slices.Contains(m.opts.User.Permissions, permission)
		if lacksSection || lacksPermission {
			refused[pattern] = func(*call) *answer { return &answer{status: http.StatusForbidden} }
		}
	}
	return refused
}

// needs is a simple form of Umbraco's policies. A write needs the section that
// owns the resource. So does reading a document, element, media item or member
// in full; trees, items and settings are open, as pickers need them.
func needs(pattern string) (section, permission string) {
	method, path, _ := strings.Cut(strings.Replace(pattern, "/recycle-bin/", "/", 1), " ")
	segments := strings.Split(path, "/")
	action := method + " " + strings.Join(segments[2:], "/")
	resource := segments[1]
	switch {
	case resource == "document":
		return "Content", permissionFor("Umb.Document.", action)
	case resource == "element":
		return "Library", permissionFor("Umb.Element.", action)
	case resource == "media":
		return "Media", ""
	case resource == "member":
		return "Members", ""
	case method == http.MethodGet, resource == "temporary-file":
		return "", ""
	case resource == "member-group":
		return "Members", ""
	case resource == "dictionary":
		return "Translation", ""
	case action == "POST from-document":
		return "Content", "Umb.Document.CreateBlueprint"
	}
	return "Settings", ""
}

func permissionFor(prefix, action string) string {
	// The first rule whose part is in the action applies.
	rules := []struct{ part, permission string }{
		{"GET {id}", "Read"},
		{"DELETE {id}/public-access", "PublicAccess"},
		{"DELETE", "Delete"},
		{"recycle-bin", "Delete"},
		{"public-access", "PublicAccess"},
		{"domains", "CultureAndHostnames"},
		{"notifications", "Notifications"},
		{"unpublish", "Unpublish"},
		{"publish", "Publish"},
		{"move", "Move"},
		{"restore", "Move"},
		{"copy", "Duplicate"},
		{"sort", "Sort"},
		{"POST", "Create"},
		{"PUT", "Update"},
		{"PATCH", "Update"},
	}
	for _, rule := range rules {
		if strings.Contains(action, rule.part) {
			return prefix + rule.permission
		}
	}
	return ""
}
