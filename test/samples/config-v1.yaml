format_version: 1
base: micro
tiles: 2
mac_array: {rows: 4, cols: 8, dataflow: output_stationary}
accumulator: {size: 1 KiB}
sram: {size: 4 KiB, banks: 4}
dram: {model: banked, latency_cycles: 20}
