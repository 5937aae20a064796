// Turns points into designs. Each model at each point is looked up in the journal, or else
// simulated by a worker, which appends it there. A batch is one model at points that share a
// program.
//
// The shards of a grid split the batches by their number. Those of a search all need every result,
// so each takes whatever batch no other has claimed, and reads the others' from the journal.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/driver/workers.h"
#include "tools/explore/claims.h"
#include "tools/explore/journal.h"
#include "tools/explore/sweep.h"
#include "tools/explore/sweep_models.h"

namespace tosim {

class DesignRunner {
 public:
  struct Hooks {
    /// `is_new` if this run has simulated some model of it.
    std::function<void(Design design, bool is_new)> on_design = [](const Design&, bool) {};
    std::function<void()> on_tick = [] {};
    /// While this is false, designs that have not been started are dropped.
    std::function<bool()> may_start = [] { return true; };
  };

  DesignRunner(const Sweep& sweep, const SweepModels& models, Journal& journal,
               const std::string& folder, const SweepOptions& options, Hooks hooks);

  /// Queues what the journal lacks of these points. Designs that it has whole are reported at once.
  void add(std::span<const Point> points);
  /// Works until every batch has a worker, or until all have ended. The first always takes what
  /// has ended meanwhile.
  void start_all();
  void finish_all();

  int64_t queued_batches() const { return std::ssize(queue_); }
  const SweepCounts& counts() const { return counts_; }

 private:
  struct OpenDesign {
    Point point;
    std::vector<std::string> keys;                         // For each model,
    std::vector<std::shared_ptr<const Outcome>> outcomes;  // and null if it is not known.
    size_t unsettled_models = 0;
    bool is_started = false;
  };

  struct Batch {
    size_t model = 0;
    std::vector<int64_t> designs;  // Those that are not settled yet.
    std::string claim;
    bool is_retry = false;
  };

  void step(bool waits_for_running);
  /// False if another shard is at it.
  bool try_start(Batch& batch);
  std::string work(const std::string& request);
  void end_job(int64_t job, bool has_result, const std::string& text);
  /// Settles those of its designs that the journal has, and gives their number.
  int64_t take_finished(Batch& batch);
  /// A null outcome drops the design.
  void settle(int64_t design, size_t model, std::shared_ptr<const Outcome> outcome);

  const Sweep& sweep_;
  const SweepModels& models_;
  Journal& journal_;
  const SweepOptions& options_;
  Hooks hooks_;
  std::optional<Claims> claims_;
  std::map<int64_t, OpenDesign> open_;
  std::deque<Batch> queue_;
  std::map<int64_t, Batch> running_;  // By job.
  int64_t added_designs_ = 0;
  size_t added_batches_ = 0;
  SweepCounts counts_;
  WorkerPool pool_;
};

}  // namespace tosim
