# A microcontroller's NPU.
format_version: 1
tiles: 1
mac_array: {rows: 16, cols: 16}
sram: {size: 256 KiB}
dram: {bytes_per_cycle: 8}
