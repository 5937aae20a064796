# The default NPU with LPDDR4-3200: four channels of 16 bits.
format_version: 1
dram:
  model: banked
  bytes_per_cycle: 25.6
  latency_cycles: 60
  channels: 4
  banks: 8
  row_bytes: 2 KiB
  access_bytes: 32
  cas_ns: 17.5
  activate_ns: 18
  precharge_ns: 18
  row_active_ns: 42
  turnaround_ns: 10
  refresh_interval_ns: 3904
  refresh_ns: 280
