# The default NPU with one stack of HBM2 at 2 Gb/s a pin: eight channels of 128 bits.
format_version: 1
dram:
  model: banked
  bytes_per_cycle: 256
  latency_cycles: 60
  channels: 8
  banks: 16
  row_bytes: 2 KiB
  access_bytes: 64
  cas_ns: 14
  activate_ns: 14
  precharge_ns: 14
  row_active_ns: 34
  turnaround_ns: 8
  refresh_interval_ns: 3900
  refresh_ns: 260
