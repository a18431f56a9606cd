package main

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// childrenOf returns the answers of a site whose page has that many children.
func childrenOf(n int) map[string]string {
	return map[string]string{"/tree/document/children": fmt.Sprintf(`{"total":%d,"items":%s}`, n, umbracoChildren(n))}
}

// pageWith returns the answers of a site whose page has those values.
func pageWith(values string) map[string]string {
	return map[string]string{"/document/" + pageID: umbracoPage(values)}
}

func (s setup) readScenarios() []scenario {
	const parent = `{"parentId":"` + pageID + `"`
	return []scenario{
		{"HTTP: one call that gives %d items", 8, " ms", func(n int) (float64, error) {
			return s.withUmbraco(childrenOf(n), func(p *program, u *upstream) (float64, error) {
				children := call{"get-document-children", parent + "}", "items", umbracoChildren(n)}
				times, _, err := load{u, children, s.calls / 20}.overHTTP(p, 1)
				if err != nil {
					return 0, err
				}
				return median(times), nil
			})
		}},
		{"HTTP: 100 small calls on each of %d connections", 16, " ms", func(n int) (float64, error) {
			return s.withUmbraco(pageWith(pageValues), func(p *program, u *upstream) (float64, error) {
				small := call{"get-document-by-id", `{"id":"` + pageID + `"}`, "@this", umbracoPage(pageValues)}
				_, took, err := load{u, small, 100 * n}.overHTTP(p, n)
				return milliseconds(took), err
			})
		}},
		{"`--call`, login included, that prints %d items", 1000, " ms", func(n int) (float64, error) {
			return s.withUmbraco(childrenOf(n), func(p *program, _ *upstream) (float64, error) {
				return p.with("--call", "get-document-children", "--call-args", parent+"}").
					time(fmt.Sprint("news ", n-1))
			})
		}},
		{"A result of %d items, cut to `--max-output`", 1000, " ms", func(n int) (float64, error) {
			return s.callUmbraco(childrenOf(n), "get-document-children", parent+"}", "news 0")
		}},
		{"`_fields` of %d items", 1000, " ms", func(n int) (float64, error) {
			args := parent + `,"_fields":["items.variants.name"]}`
			return s.callUmbraco(childrenOf(n), "get-document-children", args, "news 0")
		}},
	}
}

func (s setup) writeScenarios() []scenario {
	media := map[string]string{"/temporary-file": "", "/media": ""}
	upload := func(megabytes int) (args string, err error) {
		const format = `{"sourceType":"filePath","filePath":%q,"name":"Upload","mediaTypeName":"File"}`
		path, err := s.write("upload.bin", strings.Repeat("0123456789", megabytes*100_000))
		return fmt.Sprintf(format, path), err
	}
	return []scenario{
		{"Merge: every one of a page's %d values", 100, " ms", func(n int) (float64, error) {
			args := `{"id":"` + pageID + `","data":{"values":` + textValues(n, "New") + `}}`
			return s.callUmbraco(pageWith(storedTextValues(n)), "update-document", args, `"changed"`)
		}},
		{"Merge: one of a page's %d blocks", 100, " ms", func(n int) (float64, error) {
			update := `{"contentKey":"` + uuid(n-1) + `","blockType":"content",` +
				`"properties":[{"alias":"text0","value":"New"}]}`
			args := `{"documentId":"` + pageID + `","propertyAlias":"blocks","updates":[` + update + `]}`
			return s.callUmbraco(pageWith(blockValues(n)), "update-block-property", args, `"changed"`)
		}},
		{"Upload: %d MB as base64", 1, " ms", func(n int) (float64, error) {
			data := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("0123456789", n*s.calls*5)))
			args := `{"sourceType":"base64","fileAsBase64":"` + data + `","name":"Upload.txt","mediaTypeName":"File"}`
			return s.callUmbraco(media, "create-media", args, `"size"`)
		}},
		{"Upload: a file of %d MB", 10, " ms", func(n int) (float64, error) {
			args, err := upload(n)
			if err != nil {
				return 0, err
			}
			return s.callUmbraco(media, "create-media", args, `"size"`)
		}},
		{"Upload: peak memory for a file of %d MB", 10, " MB", func(n int) (float64, error) {
			args, err := upload(n)
			if err != nil {
				return 0, err
			}
			return s.withUmbraco(media, func(p *program, _ *upstream) (megabytes float64, err error) {
				err = p.drive(func(c *client) (err error) {
					if _, err := c.ask("create-media", args); err != nil {
						return err
					}
					megabytes, err = peakMemory(c.process.Process.Pid)
					return err
				})
				return megabytes, err
			})
		}},
	}
}

// withUmbraco hands use a umbraco-mcp whose upstream gives those bodies.
func (s setup) withUmbraco(bodies map[string]string, use func(*program, *upstream) (float64, error)) (float64, error) {
	u, env, err := umbracoUpstream(bodies)
	if err != nil {
		return 0, err
	}
	defer u.close()
	p, err := s.command("servers/umbraco-mcp", env...)
	if err != nil {
		return 0, err
	}
	return use(p.with("--allow-path", s.dir), u)
}

func (s setup) callUmbraco(bodies map[string]string, tool, args, want string) (float64, error) {
	return s.withUmbraco(bodies, func(p *program, _ *upstream) (float64, error) {
		return p.timeCall(tool, args, want, repeats)
	})
}

func textValues(n int, start string) string {
	m := newMaker()
	return list(n, func(i int) string {
		return fmt.Sprintf(`{"culture":null,"segment":null,"alias":"text%d","value":"%s %s"}`, i, start, m.sentence(12))
	})
}

// storedTextValues is values as Umbraco returns them, each with its editor.
func storedTextValues(n int) string {
	return strings.ReplaceAll(textValues(n, "Old"), `{"culture"`, `{"editorAlias":"Umbraco.TextBox","culture"`)
}

// blockValues is one block list, whose blocks have four texts each.
func blockValues(n int) string {
	each := func(format string) string { return list(n, func(i int) string { return fmt.Sprintf(format, uuid(i)) }) }
	layout := each(`{"contentKey":%q}`)
	expose := each(`{"contentKey":%q,"culture":null,"segment":null}`)
	content := each(`{"key":%q,"contentTypeKey":"` + pageID + `","values":` + storedTextValues(4) + `}`)
	return `[{"editorAlias":"Umbraco.BlockList","culture":null,"segment":null,"alias":"blocks","value":{` +
		`"settingsData":[],"layout":{"Umbraco.BlockList":` + layout + `},` +
		`"expose":` + expose + `,"contentData":` + content + `}}]`
}
