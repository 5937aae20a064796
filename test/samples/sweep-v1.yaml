format_version: 1
models: ["builtin:gemm,m=16,k=32,n=16"]
base: micro
vary:
  tiles: [1, 2]
  dram.latency_cycles: {from: 50, to: 100, step: 50}
together:
  - {mac_array.rows: [4, 8], mac_array.cols: [4, 8]}
constraints: {area_mm2: {max: 100}}
objectives: [cycles, area_mm2]
