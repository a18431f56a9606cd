version: 1
spec: {path: openapi.yaml}
secrets: [password]
operations:
  putThing: {merge: {fields: {parts: {key: [name]}}}}
