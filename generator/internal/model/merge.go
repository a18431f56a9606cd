package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// mergeDraft is the merge of one tool in the making. A merging tool reads the item,
// puts the caller's changes into it and writes all of it back.
//
// toolmill.yaml asks for a merge (mergeasked.go) or the spec shows one (mergeinfer.go).
// Either way it needs a read (mergeread.go), the place of the item in the answer and the
// body (mergeitem.go), a shape (mergeshape.go) and looser arguments (mergeargs.go).
type mergeDraft struct {
	*draft
	// asked is empty for an inferred merge.
	asked  *config.Merge
	result *rest.Merge
	rules  config.Map[config.MergeField]
	// memberPaths lists the members that a rule could name.
	memberPaths []string
	// visits counts the schemas that have been given a shape.
	visits int
}

// complete finishes a tool that takes a partial update, given the schemas of the
// body and of the item.
func (m *mergeDraft) complete(body, item *schema.Schema) {
	m.result.Shape = m.shape("", "", body, item, nil)
	m.addMappings(item)
	if m.result.Inferred {
		m.result.Check = schema.Full(skeleton(body, &m.result.Shape))
	} else {
		m.result.Check = schema.Full(opened(body, &m.result.Shape))
	}
	m.result.Refusal = m.asked.Refusal
	m.request.Merge = m.result

	// The tool takes a part of the body, but the operation's Go types describe all of it.
	whole := m.args
	listed := m.partialArgs(item)
	checked := m.checkedArgs(listed)
	m.args = listed
	m.finishTool()
	m.args = whole
	if checked != nil {
		m.tool.Check, m.sharesDefs = m.defs.Full(checked)
	}
	secrets := slices.Concat(m.tool.Secrets, m.file.Secrets)
	slices.Sort(secrets)
	m.result.Secrets = slices.Compact(secrets)
}

// mergeableBody returns the schema of a body that is an object or may be one, or nil.
func (m *mergeDraft) mergeableBody() *schema.Schema {
	body := m.request.Body
	if body == nil || body.File || encodingOf(body.MediaType) > multipart {
		return nil
	}
	// A copy would hide the cycle of a schema that holds itself.
	media := m.chooseMedia()
	content := m.schemas.Read(media.Schema)
	if len(media.Fields) > 0 {
		content = m.mediaSchema(media)
	}
	if !isObjectLike(content) || body.Arg != "" && m.args.Property(body.Arg) == nil {
		return nil
	}
	if encodingOf(body.MediaType) == multipart && !isPlainForm(content) {
		return nil
	}
	for _, arg := range m.entry.Args {
		if arg.Value.Required == nil {
			continue
		}
		path := strings.TrimPrefix(arg.Key, body.Arg+".")
		if edited := m.edit(content, "", path, config.Arg{Required: arg.Value.Required}, nil); edited != nil {
			content = edited
		}
	}
	return content
}

// isPlainForm reports whether a multipart body declares its fields and has no file
// among them. A read gives no file that could be written back.
func isPlainForm(content *schema.Schema) bool {
	isFile := func(field schema.Property) bool { return asUpload(field.Schema.Get()) != nil }
	return declaresMembers(content) && !slices.ContainsFunc(allProperties(content).Properties, isFile)
}

// newRead returns a read without its parameters, and the schema of its answer,
// which is nil if the spec gives none for JSON.
func (b *builder) newRead(op *spec.Operation) (read *rest.Operation, answer *schema.Schema) {
	read = &rest.Operation{Method: op.Method, Path: op.Path, Server: op.Server, Security: b.security(op)}
	answer, read.Accept = b.readResponse(op)
	return read, answer
}
