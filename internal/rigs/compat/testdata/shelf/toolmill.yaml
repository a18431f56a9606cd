# yaml-language-server: $schema=toolmill.schema.json
# After a change here or in the spec, run: go generate
version: 1
spec:
  path: "openapi/openapi.yaml"

# Each operation is a tool. To change one, name it by its operationId, or by
# method and path:
#
# operations:
#   searchThings: {name: find-things, effect: read, description: Finds things by name.}
#   DELETE /things: {omit: Too much for an agent.}

operations:
  createLoan: {tool: false}
  putPage: {merge: {}}
  listLoans:
    paging: by-offset
  listBooks: {description: List every book on the shelf.}

commands: [commands.yaml]

paging:
  by-offset: {position: offset, size: limit, total: total}
