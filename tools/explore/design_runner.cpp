#include "tools/explore/design_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "model/config/config_file.h"

namespace tosim {
namespace {

/// Points that share a program are one batch, up to this many, so that a sweep of timing keys alone
/// still uses every core.
constexpr size_t kBatchPoints = 16;

}  // namespace

DesignRunner::DesignRunner(const Sweep& sweep, const SweepModels& models, Journal& journal,
                           const std::string& folder, const SweepOptions& options, Hooks hooks)
    : sweep_(sweep),
      models_(models),
      journal_(journal),
      options_(options),
      hooks_(std::move(hooks)),
      pool_(options.jobs, [this](const std::string& request) { return work(request); }) {
  if (sweep.search && options.shards > 1) claims_.emplace(folder);
}

void DesignRunner::add(std::span<const Point> points) {
  const size_t model_count = sweep_.models.size();
  std::vector<std::vector<int64_t>> groups;
  std::map<std::string, size_t> group_by_plan;
  for (const Point& point : points) {
    const Config config = config_at(sweep_, point);
    const int64_t design = added_designs_++;
    open_[design] = {.point = point,
                     .keys = models_.keys_at(config),
                     .outcomes = std::vector<std::shared_ptr<const Outcome>>(model_count),
                     .unsettled_models = model_count};
    const std::string plan = config_to_yaml(planning_config(config), ConfigDetail::changed_keys);
    if (!group_by_plan.contains(plan) || groups[group_by_plan[plan]].size() == kBatchPoints) {
      group_by_plan[plan] = groups.size();
      groups.emplace_back();
    }
    groups[group_by_plan[plan]].push_back(design);
  }
  const size_t first_batch = added_batches_;
  added_batches_ += groups.size() * model_count;
  for (size_t number = 0; number < groups.size(); ++number) {
    const std::vector<int64_t>& group = groups[number];
    for (size_t model = 0; model < model_count; ++model) {
      // Batches are numbered a model after another, so that no shard gets all of a slow one.
      const auto shard =
          static_cast<int64_t>(first_batch + model * groups.size() + number) % options_.shards;
      if (!claims_ && shard != options_.shard) {
        for (const int64_t design : group) settle(design, model, nullptr);
        continue;
      }
      Batch batch{.model = model, .designs = group, .claim = open_.at(group[0]).keys[model]};
      counts_.reused += take_finished(batch);
      if (!batch.designs.empty()) queue_.push_back(std::move(batch));
    }
  }
}

void DesignRunner::start_all() {
  step(/*waits_for_running=*/false);
  while (!queue_.empty()) step(/*waits_for_running=*/false);
}

void DesignRunner::finish_all() {
  while (!queue_.empty() || !pool_.is_idle()) step(/*waits_for_running=*/true);
}

void DesignRunner::step(bool waits_for_running) {
  for (size_t left = queue_.size(); left > 0 && pool_.has_room(); --left) {
    Batch batch = std::move(queue_.front());
    queue_.pop_front();
    if (!try_start(batch)) queue_.push_back(std::move(batch));
  }
  const auto on_result = [this](int64_t job, bool has_result, const std::string& text) {
    end_job(job, has_result, text);
  };
  pool_.collect(on_result, !queue_.empty() || (waits_for_running && !pool_.is_idle()));
  journal_.read_own_file();
  for (auto& [job, batch] : running_) counts_.simulated += take_finished(batch);
  hooks_.on_tick();
}

bool DesignRunner::try_start(Batch& batch) {
  if (claims_) {
    if (!claims_->try_claim(batch.claim)) return false;
    journal_.read_all_files();
  }
  counts_.reused += take_finished(batch);
  if (!hooks_.may_start()) {
    std::erase_if(batch.designs, [&](int64_t design) {
      if (open_.at(design).is_started) return false;
      settle(design, batch.model, nullptr);
      return true;
    });
  }
  if (batch.designs.empty()) {
    if (claims_) claims_->release(batch.claim);
    return true;
  }
  std::string request = std::to_string(batch.model);
  for (const int64_t number : batch.designs) {
    OpenDesign& design = open_.at(number);
    design.is_started = true;
    request += fmt::format(" {} {}", design.keys[batch.model], fmt::join(design.point, " "));
  }
  journal_.open_own_file();
  const int64_t job = counts_.compilations++;
  pool_.give(job, request);
  running_[job] = std::move(batch);
  return true;
}

/// In a worker. The request is the model, and then a key and a point for each design. Gives the
/// reason if the journal cannot be written.
std::string DesignRunner::work(const std::string& request) {
  std::istringstream words(request);
  size_t model = 0;
  words >> model;
  std::optional<Run> run;
  try {
    for (std::string key; words >> key;) {
      Point point(sweep_.axes.size());
      for (int32_t& step : point) words >> step;
      journal_.append(key, models_.measure(model, config_at(sweep_, point), run));
    }
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

void DesignRunner::end_job(int64_t job, bool has_result, const std::string& text) {
  if (has_result && !text.empty()) fail(Failure::bad_input, "{}", text);
  Batch batch = std::move(running_.extract(job).mapped());
  journal_.read_own_file();
  counts_.simulated += take_finished(batch);
  if (claims_) claims_->release(batch.claim);
  if (has_result && !batch.designs.empty())
    fail(Failure::bad_input,
         "the journal was changed or removed while the sweep ran; run it again");
  // After a crash, each point that is left gets a process of its own. A second crash is not
  // journalled: it may be the machine's fault, so the next run tries again.
  for (const int64_t design : batch.designs) {
    if (batch.is_retry) {
      ++counts_.simulated;
      settle(design, batch.model, std::make_shared<Outcome>(Outcome{.status = text}));
    } else {
      queue_.push_back({.model = batch.model,
                        .designs = {design},
                        .claim = open_.at(design).keys[batch.model],
                        .is_retry = true});
    }
  }
}

int64_t DesignRunner::take_finished(Batch& batch) {
  return static_cast<int64_t>(std::erase_if(batch.designs, [&](int64_t design) {
    const auto outcome = journal_.find(open_.at(design).keys[batch.model]);
    if (outcome) settle(design, batch.model, outcome);
    return outcome != nullptr;
  }));
}

void DesignRunner::settle(int64_t design, size_t model, std::shared_ptr<const Outcome> outcome) {
  OpenDesign& open = open_.at(design);
  open.outcomes[model] = std::move(outcome);
  if (--open.unsettled_models > 0) return;
  OpenDesign done = std::move(open);
  open_.erase(design);
  if (std::ranges::count(done.outcomes, nullptr) > 0) return;
  hooks_.on_design(judge_design(sweep_, std::move(done.point), done.outcomes), done.is_started);
}

}  // namespace tosim
