// Which SRAM words a part of the MAC array's product touches. The product has output positions,
// terms and output channels, each counted in row-major order. A Fourier command has one position,
// its input points as terms and its output points as channels, and reads no weights.
#pragma once

#include "model/isa/command.h"
#include "sim/timing/tile/word_counter.h"

namespace tosim {

class ArrayOperands {
 public:
  /// `operation` is a MAC or a Fourier command. Both arguments must outlive it.
  ArrayOperands(const Operation& operation, WordCounter& words);

  /// Null for a Fourier command.
  const MacCommand* mac() const { return mac_; }
  /// Whether this is the last command of its reduction.
  bool ends_reduction() const;

  /// Each adds one operand's accesses to `load`.
  void count_inputs(Interval positions, Interval terms, Interval channels, BankLoad& load);
  void count_weights(Interval terms, Interval channels, BankLoad& load);
  void count_outputs(Interval positions, Interval channels, BankLoad& load);
  /// The bias, the multipliers and the shifts.
  void count_parameters(Interval channels, BankLoad& load);

 private:
  void count_plane(const Plane& plane, FourierPoint extent, Interval points, BankLoad& load);
  /// Here the strides count weights, not bytes.
  void add_weights(int64_t first, const Repeats& rows, const Repeats& columns);
  void add_weight_scales(int64_t kernel_position, Interval inputs, Interval channels);

  const MacCommand* mac_;
  const FourierCommand* fourier_;
  WordCounter& words_;
};

}  // namespace tosim
