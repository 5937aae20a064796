#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tosim {

/// For each queue, how many signals of every queue are sure to have come before its next command,
/// directly or through others.
///
/// Any later wait may name any signal, so each signal keeps its queue's clock. Clocks are made of
/// shared, unchanging parts, which keeps that small with a thousand queues.
class VectorClocks {
 public:
  explicit VectorClocks(int32_t queues);

  int32_t signal_count(int32_t queue) const {
    return static_cast<int32_t>(signalled_[queue].size());
  }
  int32_t known_count(int32_t queue, int32_t producer) const {
    return parts_[clocks_[current_[queue] + producer / kPartSize]][producer % kPartSize];
  }
  /// What the queue knew at its `signal`-th signal, and so passes on to whoever waits for that.
  int32_t known_count_at(int32_t queue, int32_t signal, int32_t producer) const {
    const int64_t clock = signalled_[queue][signal - 1];
    return parts_[clocks_[clock + producer / kPartSize]][producer % kPartSize];
  }

  void signal(int32_t queue) { signalled_[queue].push_back(current_[queue]); }
  /// `count` is at most the producer's signal_count().
  void wait(int32_t queue, int32_t producer, int32_t count);

 private:
  static constexpr int32_t kPartSize = 32;
  using Part = std::array<int32_t, kPartSize>;

  int32_t parts_per_clock_;
  std::vector<Part> parts_ = {Part{}};
  std::vector<int32_t> clocks_;   // Indices into parts_. A clock is named by where its own begin.
  std::vector<int64_t> current_;  // Each queue's clock.
  std::vector<std::vector<int64_t>> signalled_;  // Each queue's clock at each of its signals.
};

}  // namespace tosim
