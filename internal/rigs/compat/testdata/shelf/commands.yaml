version: 1
groups:
  books: {description: The books on the shelf., root: /books}
commands:
  books list:
    description: List books.
    request: GET /books
