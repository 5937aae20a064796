# What makes a 1B language model faster on a phone: more bandwidth, or smaller weights?
format_version: 1
models:
  - config.json,context=1024,weights=bf16
  - config.json,context=1024,weights=int8
  - config.json,context=1024,weights=fp8
  - config.json,context=1024,weights=int4
  - config.json,context=1024,weights=mxfp4
base: phone
vary:
  dram.gb_per_s: [25.6, 51.2, 102.4]
objectives: [tokens_per_second, joules_per_token, area_mm2]
