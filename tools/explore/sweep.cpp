#include "tools/explore/sweep.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "model/base/digest.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/stats/energy.h"
#include "tools/driver/check_run.h"
#include "tools/driver/outputs.h"
#include "tools/driver/version.h"
#include "tools/driver/workers.h"
#include "tools/explore/journal.h"
#include "tools/explore/results.h"

namespace tosim {
namespace {

/// Points that share a program are one job, up to this many, so that a sweep of timing keys alone
/// still uses every core.
constexpr size_t kBatchPoints = 16;

/// A number that workers add to and the caller reads.
class SharedCount {
 public:
  SharedCount()
      : count_(static_cast<std::atomic<int64_t>*>(mmap(
            nullptr, sizeof *count_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (count_ == MAP_FAILED) throw std::bad_alloc();
  }
  SharedCount(const SharedCount&) = delete;
  ~SharedCount() { munmap(count_, sizeof *count_); }

  std::atomic<int64_t>& operator*() const { return *count_; }

 private:
  std::atomic<int64_t>* count_;
};

/// All of a model that a result depends on.
std::string model_digest(const Model& model) {
  std::string text = model.file.empty() ? model.source : digest_of(read_file(model.file).span());
  if (const auto& facts = model.decoder;
      facts && !model.file.empty())  // And what follows its path.
    text += std::filesystem::path(model.source).filename().string();
  text += std::filesystem::path(model.imported.folder).filename().string();
  for (const TensorFile& input : model.input_files) text += digest_of(read_file(input.path).span());
  return text;
}

class SweepRun {
 public:
  SweepRun(const Sweep& sweep, const std::string& folder, const SweepOptions& options)
      : sweep_(sweep),
        folder_(folder),
        options_(options),
        checks_(options.check_values || sweep.check_values),
        points_(list_points(sweep)) {
    for (const SweepModel& model : sweep.models)
      models_.push_back(load_model(model.source, {.on_note = options.on_note}));
    check_token_metrics();
    require_writable({}, folder, "");
    journal_.emplace(folder);
  }

  SweepSummary run() && {
    list_rows();
    std::vector<std::vector<size_t>> batches = pending_batches();
    for (const std::vector<size_t>& batch : batches) summary_.simulated += std::ssize(batch);
    // After a crash, the batch's other points get a process each.
    while (!batches.empty()) batches = run_batches(batches);
    summary_.text = fmt::format("{} points simulated with {} compilations, {} reused\n",
                                summary_.simulated, summary_.compilations, summary_.reused);
    if (options_.shards > 1) return summary_;
    take_outcomes();
    judge_rows(sweep_, rows_);
    for (const Row& row : rows_) {
      summary_.measured += row.outcome.figures ? 1 : 0;
      summary_.mismatches += row.outcome.status.starts_with("mismatch: ") ? 1 : 0;
    }
    write_outputs(std::vector{text_file(folder_ + "/results.csv", results_csv(sweep_, rows_)),
                              text_file(folder_ + "/report.html", sweep_report(sweep_, rows_))});
    summary_.text += describe_results(sweep_, rows_) +
                     fmt::format("\nWrote {0}/results.csv and {0}/report.html\n", folder_);
    return summary_;
  }

 private:
  void check_token_metrics() const {
    std::vector<const Metric*> used = sweep_.objectives;
    for (const auto& constraint : sweep_.constraints) used.push_back(constraint.metric);
    const auto metric = std::ranges::find_if(used, &Metric::is_of_tokens);
    for (const Model& model : models_) {
      if (metric == used.end() || model.decoder || (model.program && model.program->decoder))
        continue;
      fail(Failure::bad_input, "{} is a figure of language models, and {} is none", (*metric)->name,
           model.source);
    }
  }

  void list_rows() {
    std::vector<std::string> configs;
    for (const Point& point : points_) {
      const Config config = config_at(sweep_, point);
      configs.push_back(digest_of(config_to_yaml(config)));
      plans_.push_back(
          digest_of(config_to_yaml(planning_config(config), ConfigDetail::changed_keys)));
    }
    for (int32_t model = 0; model < std::ssize(models_); ++model) {
      const std::string common =
          fmt::format("{} {} {}", build_identity(), model_digest(models_[model]), checks_);
      for (size_t point = 0; point < points_.size(); ++point) {
        rows_.push_back({model, &points_[point]});
        keys_.push_back(digest_of(common + configs[point]));
      }
    }
  }

  std::vector<std::vector<size_t>> pending_batches() {
    const std::map<std::string, Outcome> finished = journal_->read();
    std::vector<std::vector<size_t>> batches;
    std::map<std::pair<int32_t, std::string>, size_t> open;
    for (size_t row = 0; row < rows_.size(); ++row) {
      size_t& batch =
          open.try_emplace({rows_[row].model, plans_[row % points_.size()]}, batches.size())
              .first->second;
      if (batch < batches.size() && batches[batch].size() == kBatchPoints) batch = batches.size();
      batches.resize(std::max(batches.size(), batch + 1));
      batches[batch].push_back(row);
    }
    std::vector<std::vector<size_t>> pending;
    for (size_t batch = options_.shard; batch < batches.size(); batch += options_.shards) {
      summary_.reused += static_cast<int64_t>(
          std::erase_if(batches[batch], [&](size_t row) { return finished.contains(keys_[row]); }));
      if (!batches[batch].empty()) pending.push_back(std::move(batches[batch]));
    }
    return pending;
  }

  Outcome measure(const Row& row, std::optional<Run>& run) const {
    const Model& model = models_[row.model];
    try {
      const Config config = config_at(sweep_, *row.point);
      check_config(config);
      // A hazard does not depend on the timing, so a program that has run needs no second check.
      const SimulationOptions simulation{.timing_only = !checks_,
                                         .wiring = Wiring::direct,
                                         .check_hazards = !run,
                                         .capture_tensors = checks_};
      if (run) {
        run->result = simulate(run->program, config, run->inputs, simulation);
      } else {
        run = run_model(model, config, {.simulation = simulation});
      }
      if (checks_) check_run(graph_of(model, "checking values"), *run, simulation.loop_limit);
      return {"ok", figures_of(run->result.statistics)};
    } catch (const Error& error) {
      return {(error.failure() == Failure::mismatch ? "mismatch: " : "") +
              std::string(error.what())};
    }
  }

  /// In a worker. Gives the reason if the journal cannot be written.
  std::string run_batch(const std::vector<size_t>& batch) {
    std::optional<Run> run;
    try {
      for (const size_t row : batch) {
        journal_->append(keys_[row], measure(rows_[row], run));
        ++*done_;
      }
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  std::vector<std::vector<size_t>> run_batches(const std::vector<std::vector<size_t>>& batches) {
    std::vector<std::vector<size_t>> retries;
    const auto on_result = [&](int64_t job, bool has_result, const std::string& text) {
      ++summary_.compilations;
      if (has_result && !text.empty()) fail(Failure::bad_input, "{}", text);
      if (has_result) return;
      // A crash is not journalled: it may be the machine's fault, so the next run tries again.
      for (const size_t row : batches[job])
        batches[job].size() == 1 ? void(rows_[row].outcome = {text}) : retries.push_back({row});
    };
    run_jobs({std::ssize(batches), options_.jobs,
              [&](int64_t job) { return run_batch(batches[job]); }, on_result,
              [&] {
                options_.on_progress(std::min<int64_t>(*done_, summary_.simulated),
                                     summary_.simulated);
              }});
    return retries;
  }

  void take_outcomes() {
    const std::map<std::string, Outcome> finished = journal_->read();
    for (size_t row = 0; row < rows_.size(); ++row) {
      if (const auto found = finished.find(keys_[row]); found != finished.end())
        rows_[row].outcome = found->second;
    }
  }

  const Sweep& sweep_;
  const std::string& folder_;
  const SweepOptions& options_;
  bool checks_;
  std::vector<Point> points_;
  std::vector<std::string> plans_;  // For each point, a digest of what the compiler sees.
  std::vector<Model> models_;
  std::optional<Journal> journal_;
  std::vector<Row> rows_;
  std::vector<std::string> keys_;  // For each row.
  SharedCount done_;
  SweepSummary summary_;
};

}  // namespace

SweepSummary run_sweep(const Sweep& sweep, const std::string& folder, const SweepOptions& options) {
  return SweepRun(sweep, folder, options).run();
}

}  // namespace tosim
