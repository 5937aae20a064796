#include "tools/explore/sweep_log.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "model/base/text_table.h"
#include "tools/explore/describe_findings.h"
#include "tools/explore/pareto.h"

namespace tosim {
namespace {

/// Reports of progress are a tenth of the time so far apart, within these limits.
constexpr double kReportPause = 0.1;
constexpr double kLeastPauseSeconds = 2;
constexpr double kMostPauseSeconds = 60;

}  // namespace

SweepLog::SweepLog(const Sweep& sweep, const std::string& folder, const SweepOptions& options)
    : sweep_(sweep),
      options_(options),
      path_(folder + "/sweep.log"),
      next_report_seconds_(kLeastPauseSeconds) {
  if (options.shards > 1) return;
  file_.open(path_, std::ios::app);
  if (!file_) options.on_note(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
}

void SweepLog::add_design(const Design& design, bool is_new) {
  ++designs_;
  options_.on_design(design);
  bool is_best = false;
  if (design.standing == Standing::ok) {
    const double cost = leading_objective(sweep_).cost_of(mean_figures(sweep_, design));
    is_best = !best_cost_ || cost < *best_cost_;
    if (is_best) best_cost_ = cost;
  }
  if (!is_new) return;
  const std::string line =
      fmt::format("result {}{}: {}", designs_, is_best ? ", the best so far" : "",
                  describe_design(sweep_, design));
  if (is_best || !has_announced_) {
    announce(line);
    has_announced_ = true;
  } else {
    write(stamped(line) + "\n");
  }
}

void SweepLog::tick(double done, const SweepCounts& counts) {
  options_.on_progress(done);
  const double now = seconds();
  if (now < next_report_seconds_) return;
  next_report_seconds_ =
      now + std::clamp(kReportPause * now, kLeastPauseSeconds, kMostPauseSeconds);
  // What the journal had took no time, and so says nothing of the rest.
  const bool can_predict = counts.reused == 0 && done > 0;
  const std::string time_left =
      can_predict
          ? fmt::format("; about {} s left", with_commas(std::llround(now * (1 - done) / done)))
          : "";
  announce(fmt::format("{:.0f}% done: {} simulated and {} reused so far{}", 100 * done,
                       with_commas(counts.simulated), with_commas(counts.reused), time_left));
}

void SweepLog::write(const std::string& text) {
  if (!file_.is_open()) return;
  file_ << text << std::flush;
  if (file_) return;
  // The results are worth more than their log.
  options_.on_note(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
  file_.close();
}

double SweepLog::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string SweepLog::stamped(const std::string& line) const {
  return fmt::format("[{:7.1f} s] {}", seconds(), line);
}

void SweepLog::announce(const std::string& line) {
  const std::string news = stamped(line);
  write(news + "\n");
  options_.on_news(news);
}

}  // namespace tosim
