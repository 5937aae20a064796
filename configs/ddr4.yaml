# The default NPU with DDR4-3200 (22-22-22): one channel of 64 bits, of 8 Gb x8 devices.
format_version: 1
dram:
  model: banked
  bytes_per_cycle: 25.6
  latency_cycles: 60
  channels: 1
  banks: 16
  row_bytes: 8 KiB
  access_bytes: 64
  cas_ns: 13.75
  activate_ns: 13.75
  precharge_ns: 13.75
  row_active_ns: 32.5
  turnaround_ns: 7.5
  refresh_interval_ns: 7800
  refresh_ns: 350
