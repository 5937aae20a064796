#include "tools/explore/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/base/digest.h"
#include "model/base/limits.h"
#include "tools/driver/outputs.h"
#include "tools/explore/describe_findings.h"
#include "tools/explore/design_runner.h"
#include "tools/explore/pareto.h"
#include "tools/explore/results.h"
#include "tools/explore/search/search.h"
#include "tools/explore/sweep_log.h"
#include "tools/explore/sweep_report.h"

namespace tosim {
namespace {

/// A grid is taken in stretches, within which points share programs. The first is short, so that
/// results come at once, and each is twice the last.
constexpr size_t kFirstStretchPoints = 256;
constexpr size_t kLongestStretchPoints = 8192;

/// While a sweep runs, designs.csv is written again at most this often, and takes at most this part
/// of the time.
constexpr double kLeastDraftPauseSeconds = 1;
constexpr double kDraftTimeShare = 0.02;

int64_t most_search_designs(const Sweep& sweep) {
  return sweep.search.value().points.value_or(limits::kSweepPoints / std::ssize(sweep.models));
}

/// Tells a search from the others in its folder, whatever its budget.
std::string search_key(const Sweep& sweep, const SweepModels& models) {
  std::string text = fmt::format("{} {} {}", sweep.seed, sweep.search.value().least_round_points,
                                 fmt::join(models.keys_at(sweep.base), " "));
  for (const SweepModel& model : sweep.models) text += fmt::format(" {}", model.weight);
  for (const Metric* objective : sweep.objectives) text += objective->name;
  for (const auto& [metric, minimum, maximum, model] : sweep.constraints)
    text += fmt::format(" {} {} {} {}", metric->name, minimum, maximum, model ? *model + 1 : 0);
  for (const Axis& axis : sweep.axes) {
    for (const ConfigKey* key : axis.keys) text += key->name;
    for (const std::vector<double>& step : axis.steps)
      text += fmt::format("{};", fmt::join(step, ","));
  }
  return digest_of(text);
}

class SweepRun {
 public:
  SweepRun(const Sweep& sweep, const SweepModels& models, const std::string& folder,
           const SweepOptions& options)
      : sweep_(sweep),
        models_(models),
        folder_(folder),
        options_(options),
        journal_(folder),
        log_(sweep, folder, options),
        runner_(
            sweep, models, journal_, folder, options,
            {.on_design = [this](Design design, bool is_new) { take(std::move(design), is_new); },
             .on_tick = [this] { tick(); },
             .may_start = [this] { return has_time() || !has_begun(); }}),
        points_(sweep) {
    const bool limits_area =
        std::ranges::any_of(sweep.constraints, &Metric::is_area, &Constraint::metric);
    if (sweep.search || (limits_area && sweep.rules_out)) demands_ = models.demands();
  }

  SweepSummary run() && {
    if (journal_.damaged_lines() > 0) {
      options_.on_note(fmt::format("the journal in {} has damaged lines ({}), which are not used",
                                   folder_, journal_.damaged_lines()));
    }
    if (sweep_.search) {
      run_search(*sweep_.search);
    } else {
      while (add_stretch()) runner_.start_all();
      runner_.finish_all();
    }
    const SweepCounts& counts = runner_.counts();
    SweepSummary summary{.text =
                             fmt::format("{} points simulated with {} compilations, {} reused\n",
                                         counts.simulated, counts.compilations, counts.reused)};
    if (options_.shards == 1) conclude(summary);
    log_.write(summary.text);
    return summary;
  }

  int64_t count_batches(int64_t most) && {
    while (runner_.queued_batches() < most && add_stretch()) continue;
    return std::min(most, runner_.queued_batches());
  }

 private:
  /// Queues the next points of the grid or the sample. False if there are none.
  bool add_stretch() {
    std::vector<Point> open;
    size_t taken = 0;
    for (; taken < stretch_points_; ++taken) {
      std::optional<Point> point = points_.next();
      if (!point) break;
      if (!rule_out_by_area(*point)) open.push_back(std::move(*point));
    }
    runner_.add(open);
    // Until there has been work, a longer stretch would only put off the first result.
    if (!open.empty()) stretch_points_ = std::min(2 * stretch_points_, kLongestStretchPoints);
    return taken > 0;
  }

  bool rule_out_by_area(const Point& point) {
    if (demands_.empty()) return false;
    const std::optional<Prospect> prospect = prospect_at(sweep_, demands_, point);
    if (!prospect || !prospect->breaks_area()) return false;
    ++findings_.ruled_out.by_area;
    findings_.offer_as_nearest(*prospect);
    if (options_.shards == 1) findings_.designs.push_back(ruled_out_design(sweep_, *prospect));
    return true;
  }

  void run_search(const SearchBudget& budget) {
    const std::string key = search_key(sweep_, models_);
    if (budget.seconds) earlier_seconds_ = journal_.spent_seconds(key);
    Search search(sweep_, demands_, findings_);
    std::vector<Design>& designs = findings_.designs;
    for (size_t left = most_search_designs(sweep_); left > 0;) {
      const bool had_time = has_time();
      std::vector<Point> round = search.next_round();
      if (round.empty()) break;
      round.resize(std::min(round.size(), left));
      left -= round.size();
      const size_t first = designs.size();
      runner_.add(round);
      runner_.finish_all();
      if (budget.seconds && had_time) journal_.append_spent_seconds(key, spent_seconds());
      if (designs.size() - first < round.size()) break;  // The time is up.
      search.learn(std::span(designs).subspan(first));
      options_.on_progress(part_done());
    }
    if (designs.empty()) show_why_nothing_runs();
  }

  /// With no candidate at all, the nearest design gets a row, with true figures unless it is too
  /// large. If every config is refused, the first point's row gives the reason.
  void show_why_nothing_runs() {
    const std::optional<Prospect>& nearest = findings_.nearest_ruled_out;
    if (nearest && nearest->breaks_area()) {
      findings_.designs.push_back(ruled_out_design(sweep_, *nearest));
      return;
    }
    if (nearest) --findings_.ruled_out.by_bound;
    const Point point = nearest ? nearest->point : Point(sweep_.axes.size());
    runner_.add(std::span(&point, 1));
    runner_.finish_all();
  }

  double spent_seconds() const { return earlier_seconds_ + log_.seconds(); }

  bool has_time() const {
    return !sweep_.search || !sweep_.search->seconds || spent_seconds() < *sweep_.search->seconds;
  }

  /// However short its time, a search gives one design.
  bool has_begun() const { return runner_.counts().compilations + runner_.counts().reused > 0; }

  double part_done() const {
    const SweepCounts& counts = runner_.counts();
    double finished = static_cast<double>(counts.simulated + counts.reused) /
                      static_cast<double>(sweep_.models.size());
    if (const std::optional<SearchBudget>& budget = sweep_.search) {
      const double of_points = budget->points ? finished / static_cast<double>(*budget->points) : 0;
      const double of_time = budget->seconds ? spent_seconds() / *budget->seconds : 0;
      return std::min(1.0, std::max(of_points, of_time));
    }
    finished *= static_cast<double>(options_.shards);
    finished += static_cast<double>(findings_.ruled_out.by_area);
    const double total =
        sweep_.is_sampled() ? static_cast<double>(sweep_.samples) : sweep_.space_points();
    return std::min(1.0, finished / total);
  }

  void take(Design design, bool is_new) {
    log_.add_design(design, is_new);
    is_draft_stale_ = is_draft_stale_ || is_new;
    findings_.designs.push_back(std::move(design));
  }

  void tick() {
    log_.tick(part_done(), runner_.counts());
    const double start = log_.seconds();
    if (options_.shards > 1 || !is_draft_stale_ || start < next_draft_seconds_) return;
    mark_fronts(sweep_, findings_.designs);
    write_file(folder_ + "/designs.csv", designs_csv(sweep_, findings_.designs));
    is_draft_stale_ = false;
    const double end = log_.seconds();
    next_draft_seconds_ = end + std::max(kLeastDraftPauseSeconds, (end - start) / kDraftTimeShare);
  }

  void conclude(SweepSummary& summary) {
    std::vector<Design>& designs = findings_.designs;
    std::ranges::sort(designs, {}, &Design::point);
    mark_fronts(sweep_, designs);
    for (const Design& design : designs) {
      for (const ModelResult& result : design.results)
        summary.mismatches += result.status.starts_with("mismatch: ") ? 1 : 0;
    }
    write_files(std::vector{text_file(folder_ + "/results.csv", results_csv(sweep_, designs)),
                            text_file(folder_ + "/designs.csv", designs_csv(sweep_, designs)),
                            text_file(folder_ + "/report.html", sweep_report(sweep_, findings_))});
    summary.text += describe_findings(sweep_, findings_);
    summary.text +=
        fmt::format("\nWrote {0}/designs.csv, {0}/results.csv and {0}/report.html\n", folder_);
  }

  const Sweep& sweep_;
  const SweepModels& models_;
  const std::string& folder_;
  const SweepOptions& options_;
  Journal journal_;
  SweepLog log_;
  DesignRunner runner_;
  PointStream points_;
  std::vector<ModelDemand> demands_;  // Empty if nothing is to be ruled out.
  Findings findings_;
  size_t stretch_points_ = kFirstStretchPoints;
  double earlier_seconds_ = 0;  // That earlier runs have spent on this search.
  bool is_draft_stale_ = false;
  double next_draft_seconds_ = 0;
};

/// Bad input is refused before anything is written.
SweepModels prepare(const Sweep& sweep, const std::string& folder, const SweepOptions& options) {
  SweepModels models(sweep, options.check_values || sweep.check_values, options.on_note);
  SourceFiles sources(sweep.source_files);
  sources.add(models.source_files());
  require_writable({folder + "/results.csv", folder + "/designs.csv", folder + "/report.html"},
                   folder, sources);
  for (const char* name : {"/sweep.log", "/slurm/task.sh"}) sources.require_spared(folder + name);
  return models;
}

}  // namespace

SweepSummary run_sweep(const Sweep& sweep, const std::string& folder, const SweepOptions& options) {
  const SweepModels models = prepare(sweep, folder, options);
  return SweepRun(sweep, models, folder, options).run();
}

int64_t useful_shards(const Sweep& sweep, const std::string& folder, const SweepOptions& options,
                      int64_t most) {
  const SweepOptions quiet{.check_values = options.check_values};
  const SweepModels models = prepare(sweep, folder, quiet);
  if (sweep.search) {
    const auto designs = static_cast<int64_t>(
        std::min(sweep.space_points(), static_cast<double>(most_search_designs(sweep))));
    const int64_t widest_round = std::max(round_points(sweep, 0), round_points(sweep, designs));
    return std::min(most, std::min(designs, widest_round) * std::ssize(sweep.models));
  }
  return SweepRun(sweep, models, folder, quiet).count_batches(most);
}

}  // namespace tosim
