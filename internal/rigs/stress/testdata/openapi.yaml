openapi: 3.0.3
info: {title: Things, version: "1"}
paths:
  /things/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getThing
      parameters:
        - {name: tag, in: query, schema: {type: array, items: {type: string}}}
      responses:
        "200": {description: A thing, content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}}
    post:
      operationId: addThing
      requestBody: &thing
        content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}
      responses: &done
        "200": {description: Done}
    put: {operationId: putThing, requestBody: *thing, responses: *done}
    delete: {operationId: deleteThing, responses: *done}
  /files:
    post:
      operationId: addFile
      requestBody:
        content: {multipart/form-data: {schema: {type: object, properties: {file: {type: string, format: binary}}}}}
      responses: *done
components:
  schemas:
    Thing:
      type: object
      properties:
        name: {type: string}
        code: {type: string, pattern: "^(?=a)(a+)+$"}
        labels: {type: array, uniqueItems: true, items: {type: string}}
        extra: {type: object, additionalProperties: true}
        parts:
          type: array
          items:
            type: object
            properties: {name: {type: string}, count: {type: integer}, password: {type: string}}
