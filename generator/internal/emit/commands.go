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
	fileNames := map[string]string{}
	for _, command := range table.Commands {
		first, _, _ := strings.Cut(command.Words, " ")
		if len(command.Requests) == 0 {
			first = ""
		}
		if fileNames[first] == "" {
			fileNames[first] = e.fileNames.Claim(naming.Kebab("commands " + first))
		}
		file := e.file(fileNames[first])
		for _, request := range command.Requests {
			op := request.Op
			if e.values.variables[op] != "" {
				continue // An earlier command sends the same request.
			}
			name := e.names.Claim("op" + naming.Go(strings.ToLower(op.Method)+" "+op.Path))
			file.Add(e.values.declare(name, op)).Line()
		}
		name := e.names.Claim("cmd" + naming.Go(command.Words))
		file.Add(e.values.declare(name, command)).Line()
	}
	name := e.names.Claim("Commands")
	file := e.file(catalogFile)
	file.Line().Add(comment("%s returns the command table, sorted by words.", name))
	file.Func().Id(name).Params().Qual(cmdtablePath, "Table").Block(jen.Return(e.values.of(*table)))
}
