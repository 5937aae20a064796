#include "compiler/judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tosim {
namespace {

/// A challenger is timed unless it is predicted to take more than these parts longer, or where the
/// prediction is sure, as much less. They are about the largest errors of the two kinds.
constexpr double kSureMargin = 0.05;
constexpr double kUnsureMargin = 0.3;

/// What all timing together may take, counted in bursts. A run of ResNet-50 has about 400,000.
constexpr int64_t kSureBursts = 100'000;
constexpr int64_t kUnsureBursts = 4'000'000;
/// A task takes the simulator about as long as this many bursts.
constexpr int64_t kBurstsPerTask = 30;

/// A fetch buffer that is small for so many tiles holds them up in ways that the prediction misses,
/// but by no more than the stream's trips take. Below this share of the cycles, that is let pass.
constexpr double kLeastUnsureFetchingShare = 0.1;

bool has_short_fetch_buffer(const Config& config) {
  const Config usual;
  return config.command_processor.fetch_buffer_bytes * usual.tiles <
         usual.command_processor.fetch_buffer_bytes * config.tiles;
}

bool is_always_unsure(const Config& config) {
  const Config usual;
  const auto bank_bytes = [](const Config& of) {
    return of.sram.banks * of.sram.ports * of.sram.bank_width_bytes;
  };
  const auto edge = [](const Config& of) {
    return of.mac_array.rows + of.mac_array.cols + of.vector.lanes;
  };
  const bool has_few_banks = bank_bytes(config) * edge(usual) < bank_bytes(usual) * edge(config);
  const bool has_short_queues =
      config.command_processor.queue_depth < usual.command_processor.queue_depth ||
      config.dma.outstanding_bursts < usual.dma.outstanding_bursts || config.dma.channels == 1;
  return config.dram.model == DramModel::banked ||
         config.interconnect.topology != Topology::crossbar || has_few_banks || has_short_queues;
}

int64_t bursts_of(const Candidate& candidate, const Config& config) {
  const int64_t burst_beats =
      ceil_div(config.dma.burst_bytes, config.interconnect.link_bytes_per_cycle);
  int64_t bursts = 0;
  for (const Task& task : candidate.placement.tasks.tasks) {
    const bool is_transfer = task.queue.unit >= kFirstDmaUnit;
    const int64_t step_cycles = is_transfer ? burst_beats : config.mac_array.buffer_vectors;
    bursts += kBurstsPerTask + task.cost.busy_cycles / step_cycles;
  }
  return bursts;
}

double ratio(int64_t cycles, int64_t others) {
  return static_cast<double>(cycles) / static_cast<double>(others);
}

int64_t with_repeats(const Candidate& candidate, const std::vector<int64_t>& layer_cycles) {
  return std::inner_product(layer_cycles.begin(), layer_cycles.end(), candidate.repeats.begin(),
                            int64_t{0});
}

int64_t whole_graph_prediction(const Candidate& candidate) {
  if (candidate.repeats.empty()) return candidate.timeline.cycles;
  return with_repeats(candidate, candidate.timeline.layer_cycles);
}

}  // namespace

int64_t best_known_cycles(const Candidate& candidate) {
  const std::vector<int64_t>& timed = candidate.timed_cycles;
  return timed.empty() ? candidate.timeline.cycles : std::reduce(timed.begin(), timed.end());
}

int64_t whole_graph_cycles(const Candidate& candidate) {
  if (candidate.timed_cycles.empty()) return whole_graph_prediction(candidate);
  if (candidate.repeats.empty()) return best_known_cycles(candidate);
  return with_repeats(candidate, candidate.timed_cycles);
}

Judge::Judge(const Config& config, Timer timer) : config_(config), timer_(std::move(timer)) {}

bool Judge::is_unsure(const Candidate& candidate) const {
  const double fetching_share =
      ratio(candidate.timeline.fetching_cycles, candidate.timeline.cycles);
  return is_always_unsure(config_) ||
         (has_short_fetch_buffer(config_) && fetching_share >= kLeastUnsureFetchingShare);
}

bool Judge::time(Candidate& candidate, int64_t most_bursts) {
  if (!candidate.timed_cycles.empty()) return true;
  if (!timer_) return false;
  const int64_t bursts = bursts_of(candidate, config_);
  if (spent_bursts_ + bursts > most_bursts) return false;
  spent_bursts_ += bursts;
  candidate.timed_cycles = timer_(candidate);
  if (candidate.timed_cycles.empty()) timer_ = nullptr;
  return !candidate.timed_cycles.empty();
}

double Judge::slowdown(Candidate& challenger, Candidate& holder) {
  const int64_t prediction = whole_graph_prediction(challenger);
  const double predicted = ratio(prediction, whole_graph_prediction(holder));
  // Predictions err on the fast side, so a holder that has proved slow is easier to challenge.
  const double hoped = ratio(prediction, whole_graph_cycles(holder));
  const bool unsure = is_unsure(challenger) || is_unsure(holder);
  const int64_t most_bursts = unsure ? kUnsureBursts : kSureBursts;
  const bool is_close = unsure ? std::min(predicted, hoped) < 1 + kUnsureMargin
                               : std::abs(predicted - 1) < kSureMargin;
  // A long run averages more out, and is made only if its prediction beats the holder's run.
  if (!holder.timed_cycles.empty() && hoped > 1 && bursts_of(challenger, config_) > kSureBursts)
    return hoped;
  const bool is_same = challenger.timeline.cycles == holder.timeline.cycles;
  if (is_same || !is_close || !time(holder, most_bursts) || !time(challenger, most_bursts))
    return predicted;
  return ratio(whole_graph_cycles(challenger), whole_graph_cycles(holder));
}

void Judge::confirm(Candidate& candidate) {
  if (!is_unsure(candidate)) return;
  spent_bursts_ = 0;
  time(candidate, kUnsureBursts);
}

}  // namespace tosim
