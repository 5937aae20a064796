#include "tools/explore/slurm.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <optional>
#include <regex>
#include <vector>

#include "model/base/files.h"
#include "model/base/spelling.h"
#include "model/base/subprocess.h"
#include "tools/explore/journal.h"
#include "tools/explore/watched_program.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// How often the tasks' journal is looked at, which may be on a shared file system.
constexpr std::chrono::seconds kJournalPause{2};
/// After an interrupt, sbatch has this long to say which job it has submitted.
constexpr std::chrono::seconds kSubmissionGrace{5};

std::optional<std::string> first_match(const std::string& text, const char* pattern) {
  std::smatch match;
  if (!std::regex_search(text, match, std::regex(pattern))) return std::nullopt;
  return match[1];
}

/// The cluster's limit on the tasks of an array, if it tells.
std::optional<int64_t> largest_array() {
  std::string settings;
  if (run_program({"scontrol", "show", "config"}, &settings) != 0) return std::nullopt;
  std::optional<int64_t> limit;
  for (const char* pattern : {R"(MaxArraySize\s*=\s*(\d{1,9}))", R"(max_array_tasks=(\d{1,9}))"}) {
    if (const auto digits = first_match(settings, pattern))
      limit = std::min<int64_t>(limit.value_or(INT64_MAX), std::stoll(*digits));
  }
  return limit;
}

int64_t count_tasks(const Sweep& sweep, const std::string& folder, int64_t most_tasks,
                    const SweepOptions& options) {
  const int64_t useful = useful_shards(sweep, folder, options, most_tasks);
  if (useful < most_tasks)
    options.on_note(fmt::format("there is work for {} of the {} tasks", useful, most_tasks));
  if (useful == 0) return 0;
  const int64_t allowed = largest_array().value_or(useful);
  if (allowed == 0) fail(Failure::bad_input, "--slurm needs job arrays, but MaxArraySize is 0");
  if (allowed < useful)
    options.on_note(fmt::format("Slurm's MaxArraySize allows {} tasks, not {}", allowed, useful));
  return std::min(useful, allowed);
}

/// Paths reach the script as arguments, so no shell ever reads them as code.
std::vector<std::string> sbatch_words(const std::string& sweep_path, const fs::path& home,
                                      int64_t tasks, const SweepOptions& options) {
  const std::string cores = std::to_string(std::max<int64_t>(1, options.jobs));
  std::vector<std::string> words = {"sbatch",
                                    "--wait",
                                    "--parsable",
                                    "--job-name=tosim",
                                    fmt::format("--array=0-{}", tasks - 1),
                                    "--cpus-per-task=" + cores,
                                    "--chdir",
                                    home / "slurm",
                                    home / "slurm/task.sh"};
  words.insert(words.end(), {fs::read_symlink("/proc/self/exe"), "sweep", fs::absolute(sweep_path),
                             "-o", home, "--jobs", cores, "--shards", std::to_string(tasks)});
  if (options.check_values) words.emplace_back("--check");
  return words;
}

/// sbatch prints it on a line of its own, perhaps with the cluster's name, and after any warnings.
std::optional<std::string> job_id_in(const std::string& output) {
  return first_match(output, R"((?:^|\n)(?:Submitted batch job )?(\d+)(?:;[^\n]*)?\n)");
}

void cancel_job(WatchedProgram& sbatch, const SweepOptions& options) {
  const Clock::time_point deadline = Clock::now() + kSubmissionGrace;
  while (!job_id_in(sbatch.output()) && Clock::now() < deadline && sbatch.read_more()) continue;
  const std::optional<std::string> job = job_id_in(sbatch.output());
  if (!job) return;
  std::string complaint;
  if (run_program({"scancel", *job}, &complaint) == 0) {
    options.on_note(fmt::format("cancelled Slurm job {}; its finished points are kept", *job));
  } else {
    options.on_note(fmt::format("could not cancel Slurm job {}. {}", *job, trim(complaint)));
  }
}

/// Until sbatch ends, or this process is told to. Gives the job's id if one was submitted.
std::optional<std::string> follow_job(WatchedProgram& sbatch, const fs::path& home, int64_t tasks,
                                      const SweepOptions& options) {
  Journal journal(home);
  const int64_t earlier_points = journal.outcome_count();
  std::optional<std::string> job;
  Clock::time_point next_look = Clock::now() + kJournalPause;
  for (bool is_running = true; is_running && !sbatch.is_interrupted();) {
    is_running = sbatch.read_more();
    if (!job) {
      job = job_id_in(sbatch.output());
      if (job) {
        options.on_news(fmt::format("Submitted Slurm job {} with {} tasks; their logs go to {}",
                                    *job, tasks, (home / "slurm").string()));
      }
    }
    if (Clock::now() < next_look) continue;
    next_look = Clock::now() + kJournalPause;
    const int64_t known_points = journal.outcome_count();
    journal.read_all_files();
    if (journal.outcome_count() == known_points) continue;
    options.on_news(
        fmt::format("The tasks have finished {} points", journal.outcome_count() - earlier_points));
  }
  return job;
}

bool has_logs(const fs::path& folder, const std::string& job) {
  return std::ranges::any_of(fs::directory_iterator(folder), [&](const fs::directory_entry& file) {
    return file.path().filename().string().starts_with(fmt::format("slurm-{}_", job));
  });
}

}  // namespace

void run_on_slurm(const Sweep& sweep, const std::string& sweep_path, const std::string& folder,
                  int64_t most_tasks, const SweepOptions& options) {
  const int64_t tasks = count_tasks(sweep, folder, most_tasks, options);
  if (tasks == 0) return;
  const fs::path home = fs::absolute(folder);
  make_folder(home / "slurm");
  write_file(home / "slurm/task.sh", "#!/bin/sh\nexec \"$@\" --shard \"$SLURM_ARRAY_TASK_ID\"\n");

  WatchedProgram sbatch(sbatch_words(sweep_path, home, tasks, options));
  if (!sbatch.has_started())
    fail(Failure::bad_input, "--slurm needs the program sbatch, which did not start");
  std::optional<std::string> job;
  try {
    job = follow_job(sbatch, home, tasks, options);
  } catch (const Error&) {
    cancel_job(sbatch, options);
    throw;
  }
  if (sbatch.is_interrupted()) {
    cancel_job(sbatch, options);
    sbatch.end_by_interrupt();
  }
  if (sbatch.wait_for_success()) return;
  if (!job) fail(Failure::bad_input, "Slurm did not take the job: {}", trim(sbatch.output()));
  const std::string logs = has_logs(home / "slurm", *job)
                               ? fmt::format("its logs are in {}", (home / "slurm").string())
                               : "it left no log; the nodes must see " + home.string();
  fail(Failure::bad_input,
       "Slurm job {} failed or was cancelled, and {}. Running again keeps the finished points",
       *job, logs);
}

}  // namespace tosim
