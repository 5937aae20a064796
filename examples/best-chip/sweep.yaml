# Which chip under 4 mm2 and 2 W is best for these three models?
format_version: 1
models:
  - builtin:kws
  - builtin:mobilenet_v2,size=96
  - builtin:transformer_encoder,tokens=64
weights: [1, 2, 1]
base:
  mac_array.types: int8
  dram.latency_ns: 100
vary:
  clock_mhz: {from: 400, to: 1400, step: 100}
  tiles: [1, 2, 3, 4, 6, 8]
  mac_array.rows: {from: 8, to: 64, step: 8}
  mac_array.cols: {from: 8, to: 64, step: 8}
  mac_array.engine: [systolic, adder_tree]
  accumulator.size: {from: 8 KiB, to: 64 KiB, factor: 2}
  sram.size: [64 KiB, 96 KiB, 128 KiB, 192 KiB, 256 KiB, 384 KiB, 512 KiB, 1 MiB]
  sram.banks: [4, 8, 16]
  vector.lanes: {from: 8, to: 128, factor: 2}
  dma.outstanding_bursts: [8, 16, 32]
  dram.gb_per_s: [3.2, 6.4, 12.8, 25.6]
constraints:
  area_mm2: {max: 4}
  power_mw: {max: 2000}
  latency_ms: {max: 0.02, model: "builtin:kws"}
objectives: [latency_ms, energy_pj]
search: {points: 200}
