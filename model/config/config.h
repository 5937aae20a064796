#pragma once

#include <cstdint>

#include "model/config/compiler_settings.h"

namespace tosim {

enum class Dataflow : uint8_t { weight_stationary, output_stationary, input_stationary };

/// An NPU. The members mirror the keys of a config file.
struct Config {
  double clock_mhz = 1000;
  int64_t tiles = 4;
  struct MacArray {
    int64_t rows = 32;
    int64_t cols = 32;
    Dataflow dataflow = Dataflow::weight_stationary;
  } mac_array;
  struct Accumulator {
    int64_t size_bytes = 64 << 10;
  } accumulator;
  struct Sram {
    int64_t size_bytes = 512 << 10;
    int64_t banks = 16;
    int64_t bank_width_bytes = 32;
  } sram;
  struct Vector {
    int64_t lanes = 64;
  } vector;
  struct Dma {
    int64_t channels = 2;
  } dma;
  struct Interconnect {
    int64_t link_bytes_per_cycle = 64;  ///< Of each tile's link, in each direction.
  } interconnect;
  struct Dram {
    double bytes_per_cycle = 32;
    int64_t latency_cycles = 100;
  } dram;
  CompilerSettings compiler;
};

}  // namespace tosim
