version: 1

.tiny: &tiny
  command: stub
  header: include/tiny/tiny.h
  include-dir: include
  export-macro: TINY_EXPORT
  status-type: tinyStatus_t
  return-value: TINY_STATUS_NOT_SUPPORTED

jobs:
  api-stub:
    <<: *tiny
    mode: stub
    all: true
    returns: {tinyGetVersion: 10200}
    output: generated/tiny_stub.cpp

  api-coverage:
    <<: *tiny
    mode: coverage
    output: generated/tiny_coverage.cpp

  test-headers:
    command: catch2
    configs: configs
    platform: amd
    os: linux
    arch: [gfx90a, gfx942]
    header: generated/test_config.hh
    param-header: generated/test_parameters.hh
    format: tagged
    categories: configs/test_categories.yaml

  opencl-errors:
    command: opencl
    headers: include/CL
    output: generated/clext.h

  kernels:
    command: tensile merge
    input: kernels.jsonl
    output: generated/kernels
