openapi: 3.1.0
info: {title: Shelf, version: "1"}
servers: [{url: /v1}]
security: [{token: []}]
paths:
  /books:
    get:
      operationId: listBooks
      tags: [books]
      summary: List the books on the shelf.
      responses:
        "200":
          description: The books.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Book"}}
  /books/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getBookById
      tags: [books]
      summary: Get one book.
      responses:
        "200":
          description: The book.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Book"}
    delete:
      operationId: deleteBook
      tags: [books]
      summary: Take a book off the shelf for good.
      responses:
        "204": {description: The book is gone.}
  /loans:
    get:
      operationId: listLoans
      tags: [loans]
      summary: List the loans, a page at a time.
      parameters:
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 1}}
      responses:
        "200":
          description: One page of loans.
          content:
            application/json:
              schema:
                type: object
                required: [total, items]
                properties:
                  total: {type: integer}
                  items: {type: array, items: {$ref: "#/components/schemas/Loan"}}
    post:
      operationId: createLoan
      tags: [loans]
      summary: Lend one copy of a book.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Loan"}
      responses:
        "201":
          description: The loan.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Loan"}
  /pages/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getPage
      tags: [pages]
      summary: Get a page of the library's site.
      responses:
        "200":
          description: The page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Page"}
    put:
      operationId: putPage
      tags: [pages]
      summary: Replace a page.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Page"}
      responses:
        "204": {description: The page is replaced.}
  /attachments:
    post:
      operationId: postAttachment
      tags: [pages]
      summary: Upload a file.
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "204": {description: The file is stored.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Book:
      type: object
      required: [id, title, available]
      properties:
        id: {type: integer}
        title: {type: string}
        available: {type: boolean}
        price: {type: number}
        binding: {$ref: "#/components/schemas/Binding"}
        notes: {}
    Binding: {type: string, enum: [cloth, paper]}
    Loan:
      type: object
      required: [id, bookId, reader]
      properties:
        id: {type: integer, readOnly: true}
        bookId: {type: integer}
        reader: {type: string}
    Page:
      type: object
      required: [title, text]
      properties:
        title: {type: string}
        text: {type: string}
