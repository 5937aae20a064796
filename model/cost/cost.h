#pragma once

#include <cstdint>
#include <span>

#include "model/cost/folds.h"
#include "model/isa/command.h"

namespace tosim {

/// What commands cost when nothing contends. The compiler ranks by these functions, and the
/// simulator paces its units by them. Each takes constant time.

struct Cost {
  int64_t busy_cycles = 0;     ///< Until the unit can start its next command.
  int64_t latency_cycles = 0;  ///< From then until the command retires.
  int64_t dram_cycles = 0;     ///< For how long it would keep the DRAM busy by itself.
};

/// What decides the cost of a command of the vector unit.
struct VectorWork {
  int64_t outputs = 1;
  int64_t terms = 1;  ///< For each output.
  int64_t term_cycles = 1;
  bool spreads_terms = false;  ///< Over the lanes, which a fixed order of summation forbids.
  int64_t finish_cycles = 0;   ///< For each output, after its terms.
  int64_t steps = 1;           ///< For each term, as energy counts them.

  int64_t cycles(const Config& config) const;
};

VectorWork chain_work(const Config& config, std::span<const ChainStep> steps, int64_t outputs);
VectorWork reduction_work(const Config& config, const Reduction& op, int64_t outputs, int64_t terms,
                          bool finishes);
VectorWork resize_work(const Config& config, const Resampling& op, int64_t outputs);
VectorWork vector_work(const Config& config, const Operation& operation);

Cost mac_cost(const Config& config, const MacWork& work);
Cost vector_cost(const Config& config, const VectorWork& work);
/// Of `runs` runs that start at multiples of `alignment_bytes`, which is a power of two.
Cost transfer_cost(const Config& config, int64_t runs, int64_t run_bytes, int64_t alignment_bytes,
                   bool touches_dram);
Cost command_cost(const Config& config, const Command& command);

}  // namespace tosim
