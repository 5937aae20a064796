#pragma once

#include <algorithm>
#include <cstdint>

#include "model/base/rounding.h"
#include "model/config/config.h"
#include "model/isa/compute_commands.h"

namespace tosim {

/// What decides the cost of a command of the MAC array.
struct MacWork {
  int64_t rate_cycles = 1;  ///< That a cell takes for one term.
  int64_t sum_bytes = 4;
  bool depthwise = false;
  int64_t positions = 1;  ///< Output positions.
  int64_t kernel_positions = 1;
  int64_t input_channels = 1;
  int64_t output_channels = 1;

  int64_t terms() const { return kernel_positions * input_channels; }
};

int64_t mac_rate_cycles(const Config& config, Type input_type);
MacWork mac_work(const Config& config, const MacCommand& mac);
MacWork mac_work(const Config& config, const FourierCommand& fourier);

/// Consecutive positions, terms or channels.
struct Interval {
  int64_t begin = 0;
  int64_t size = 0;

  int64_t end() const { return begin + size; }
};

/// `groups` stretches of `length` things each, all cut every `piece`.
struct Cuts {
  int64_t length = 1;
  int64_t piece = 1;
  int64_t groups = 1;

  int64_t per_group() const { return ceil_div(length, piece); }
  int64_t count() const { return groups * per_group(); }
  Interval at(int64_t index) const {
    const int64_t group = groups == 1 ? 0 : index / per_group();
    const int64_t begin = (groups == 1 ? index : index % per_group()) * piece;
    return {group * length + begin, std::min(piece, length - begin)};
  }
};

/// How the array takes a product; see docs/cycle-model.md.
struct Folds {
  Folds(const Config& config, const MacWork& work);

  /// Of a fold that uses so many rows and columns, and streams so many vectors.
  int64_t cycles(int64_t rows_used, int64_t columns_used, int64_t vectors) const;
  int64_t total_cycles() const;
  /// From the last step until the last result has left the array.
  int64_t tail_cycles() const;

  const Config& config;
  MacWork work;
  Dataflow dataflow;
  int64_t load_cycles;
  Cuts columns;
  Cuts passes;
  Cuts rows;
};

}  // namespace tosim
