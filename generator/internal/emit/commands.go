package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// commands writes a command table, with a file for each first word.
func (e *emitter) commands(table *cmdtable.Table) {
	if table == nil {
		return
	}
	for value, name := range map[any]string{
		cmdtable.Bool: "Bool", cmdtable.Integer: "Integer", cmdtable.Number: "Number", cmdtable.List: "List", cmdtable.JSON: "JSON",
		cmdtable.Query: "Query", cmdtable.Path: "Path", cmdtable.Header: "Header", cmdtable.Body: "Body", cmdtable.Term: "Term", cmdtable.Choice: "Choice",
	} {
		e.values.constants[value] = name
	}
	open := func(name string) *jen.File {
		file := e.file(name)
		file.ImportName(restPath+"/cmdtable", "cmdtable")
		return file
	}
	fileNames := map[string]string{}
	for _, command := range table.Commands {
		first, _, _ := strings.Cut(command.Words, " ")
		if len(command.Requests) == 0 {
			first = ""
		}
		if fileNames[first] == "" {
			fileNames[first] = e.fileNames.Claim(naming.Kebab("commands " + first))
		}
		file := open(fileNames[first])
		for _, request := range command.Requests {
			if op := request.Op; e.values.variables[op] == "" {
				file.Add(e.values.declare(e.names.Claim("op"+naming.Go(strings.ToLower(op.Method)+" "+op.Path)), op)).
					Line()
			}
		}
		file.Add(e.values.declare(e.names.Claim("cmd"+naming.Go(command.Words)), command)).Line()
	}
	name := e.names.Claim("Commands")
	file := open(catalogFile)
	file.Line().Add(comment("%s returns the command table, sorted by words.", name))
	file.Func().Id(name).Params().Qual(restPath+"/cmdtable", "Table").Block(jen.Return(e.values.of(*table)))
}
