# One core of a TPU v3. Each tile is one of its two arrays, with half of the 16 MiB.
format_version: 1
clock_mhz: 940
tiles: 2
mac_array:
  rows: 128
  cols: 128
  flatten_kernel: false
  fp16_cycles: 1
  fp32_cycles: 1  # It multiplies fp32 tensors as bf16, in one pass.
accumulator: {size: 1 MiB}
sram: {size: 8 MiB, banks: 32, bank_width_bytes: 512}
vector: {lanes: 512}
dma: {burst_bytes: 4 KiB, outstanding_bursts: 256}
interconnect: {link_bytes_per_cycle: 1024}
dram:
  bytes_per_cycle: 512
  access_bytes: 64
  latency_cycles: 300  # Fitted.
