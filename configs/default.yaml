# The default NPU: four tiles of 32x32 MACs. Every key has its built-in value.
format_version: 1
