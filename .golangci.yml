version: "2"
linters:
  default: standard
  enable: [unconvert, wastedassign]
formatters:
  enable: [gofmt]
