#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "model/cost/cost.h"
#include "sim/timing/sram_banks.h"

namespace tosim {

/// What a unit does between two looks at the SRAM.
struct Step {
  int64_t cycles = 0;
  std::vector<float> accesses;  ///< For each bank.
  double read_words = 0;
  double written_words = 0;

  /// Whether the banks come close to setting the pace.
  bool strains(const Config::Sram& sram) const {
    const float half = static_cast<float>(cycles * sram.ports) / 2;
    int over = 0;
    for (const float count : accesses) over |= count > half ? 1 : 0;
    return over != 0;
  }

  void add(const BankLoad& load, float share, bool writes) {
    float* const sums = accesses.data();
    const float* const more = load.accesses.data();
    for (size_t bank = 0, count = load.accesses.size(); bank < count; ++bank)
      sums[bank] += share * more[bank];
    (writes ? written_words : read_words) += share * static_cast<double>(load.words);
  }
};

/// The steps of one command, in order.
class Steps {
 public:
  virtual ~Steps() = default;
  /// Adds the next step to `step`, which is empty; false if there is none.
  virtual bool next(Step& step) = 0;
};

/// Long commands repeat their patterns of access. Along each loop, the first few pieces and the
/// last are worked out from their addresses, and the others take the first few in turn. Once a
/// step strains the banks, the rest of its command is worked out in full.
struct Sample {
  static constexpr int64_t kFirst = 3;
  static constexpr int64_t kSlots = kFirst + 1;

  Sample(int64_t piece, int64_t count) : slot(piece == count - 1 ? kFirst : piece % kFirst) {}

  int64_t slot;
};

/// The sampled accesses of an array's last command, for a next one that has its shape.
struct ArraySamples {
  std::optional<MacCommand> shape;
  std::vector<BankLoad> loads;
};

/// What these are given must outlive the steps.
std::unique_ptr<Steps> array_steps(const Operation& operation, const Folds& folds,
                                   WordCounter& words, ArraySamples& samples);
std::unique_ptr<Steps> vector_steps(const Config& config, const Operation& operation,
                                    const VectorWork& work, WordCounter& words);

/// Adds elements `range` of a strided array, counted in row-major order, to the counter.
void add_strided(WordCounter& words, int64_t address, const Dims& shape, const Dims& strides,
                 Interval range, int64_t bytes);

/// Adds the inputs that some positions of a window read at some kernel positions. The first and
/// the last of those have channels of their own.
void add_window_inputs(WordCounter& words, const Window& window, Interval positions, Interval taps,
                       Interval first_channels, Interval channels, Interval last_channels,
                       int64_t bytes);

}  // namespace tosim
