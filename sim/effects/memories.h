// The external memory, the L2 and every tile's SRAM, by Location. Nothing here checks an address on
// the chip: validation has shown that a command's addresses are in range.
#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <span>
#include <vector>

#include "model/isa/dma_commands.h"
#include "model/isa/program.h"
#include "sim/effects/chip_footprint.h"
#include "sim/effects/dram.h"
#include "sim/effects/lazy_bytes.h"

namespace tosim {

class Memories {
 public:
  /// Both must outlive it.
  Memories(const Program& program, Dram& dram);

  uint8_t* sram(int32_t tile) { return srams_[tile].data(); }

  /// A tile's SRAM, or the L2.
  uint8_t* on_chip(Space space) { return space == kL2 ? l2_.data() : sram(space); }

  void read(Location from, std::span<uint8_t> bytes);
  void write(Location to, std::span<const uint8_t> bytes);

  /// Where the host keeps the first of some runs, or null if it does not keep all of them at these
  /// strides from there.
  const uint8_t* readable(Location first, const Dims& shape, const Dims& strides,
                          int64_t run_bytes);
  uint8_t* writable(Location first, const Dims& shape, const Dims& strides, int64_t run_bytes);

 private:
  LazyBytes::Survey survey_of(Space space) const;

  Dram& dram_;
  std::shared_future<std::optional<ChipFootprint>> footprint_;  // Found when first needed.
  LazyBytes l2_;
  std::vector<LazyBytes> srams_;
};

}  // namespace tosim
