#include "tools/explore/journal.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "model/base/digest.h"
#include "model/base/error.h"
#include "model/base/files.h"

namespace tosim {
namespace {

using Json = nlohmann::ordered_json;

/// Version 1 had no digest. Its keys are those of other builds, so its lines are never of use.
constexpr int kJournalFormatVersion = 2;
constexpr std::string_view kVersion1Start = R"({"format_version":1,)";
constexpr std::string_view kDigestStart = R"(,"digest":")";
constexpr std::string_view kFileSuffix = ".jsonl";

/// `members` is a JSON object without its closing brace.
std::string with_digest(std::string_view members) {
  return fmt::format("{}{}{}\"}}", members, kDigestStart, digest_of(members));
}

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Outcome outcome_from(const Json& json) {
  Outcome outcome{.status = json.at("status")};
  if (!json.contains("figures")) return outcome;
  Figures& figures = outcome.figures.emplace();
  for (const Metric& metric : metrics())
    figures.*metric.member = json.at("figures").value(std::string(metric.name), 0.0);
  json.at("critical_path").get_to(outcome.critical_path.cycles);
  json.at("energy_parts_pj").get_to(outcome.energy_parts_pj);
  return outcome;
}

[[noreturn]] void fail_to_write(const std::string& folder) {
  fail(Failure::bad_input, "cannot write the journal in {}: {}", folder, std::strerror(errno));
}

}  // namespace

Journal::Journal(const std::string& sweep_folder) : folder_(sweep_folder + "/journal") {
  make_folder(folder_);
  read_all_files();
}

Journal::~Journal() {
  if (own_file_ >= 0) close(own_file_);
}

void Journal::read_all_files() {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    std::error_code is_gone;
    if (entry.is_regular_file(is_gone)) read_new_lines(entry.path());
  }
  if (error)
    fail(Failure::bad_input, "cannot read the journal in {}: {}", folder_, error.message());
}

void Journal::read_own_file() {
  if (own_file_ >= 0) read_new_lines(own_path_);
}

void Journal::read_new_lines(const std::string& path) {
  int64_t& read_bytes = read_bytes_[path];
  std::ifstream file(path, std::ios::binary);
  file.seekg(read_bytes);
  // A line without its end is still being written, or was cut off.
  for (std::string line; std::getline(file, line) && !file.eof();) {
    read_bytes += std::ssize(line) + 1;
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) take_line(line);
  }
}

void Journal::take_line(std::string_view line) {
  const size_t members_end = line.rfind(kDigestStart);
  if (members_end == std::string_view::npos && line.starts_with(kVersion1Start)) return;
  if (line != with_digest(line.substr(0, members_end))) {
    ++damaged_lines_;
    return;
  }
  try {
    const Json json = Json::parse(line);
    if (json.at("format_version") != kJournalFormatVersion) return;
    if (json.contains("spent_seconds")) {
      double& most = spent_seconds_[json.at("key")];
      most = std::max(most, json.at("spent_seconds").get<double>());
    } else {
      outcomes_.try_emplace(json.at("key"), std::make_shared<Outcome>(outcome_from(json)));
    }
  } catch (const Json::exception&) {
    return;  // It is whole, but of a build with other fields.
  }
}

std::shared_ptr<const Outcome> Journal::find(const std::string& key) const {
  const auto found = outcomes_.find(key);
  return found != outcomes_.end() ? found->second : nullptr;
}

double Journal::spent_seconds(const std::string& search_key) const {
  const auto found = spent_seconds_.find(search_key);
  return found != spent_seconds_.end() ? found->second : 0;
}

void Journal::open_own_file() {
  constexpr mode_t kReadableByAll = 0644;
  if (own_file_ >= 0) return;
  own_path_ = fmt::format("{}/XXXXXX{}", folder_, kFileSuffix);
  own_file_ = mkostemps(own_path_.data(), kFileSuffix.size(), O_APPEND | O_CLOEXEC);
  if (own_file_ < 0 || fchmod(own_file_, kReadableByAll) != 0) fail_to_write(folder_);
}

void Journal::append(const std::string& key, const Outcome& outcome) {
  Json json = {{"format_version", kJournalFormatVersion}, {"key", key}, {"status", outcome.status}};
  if (outcome.figures) {
    for (const Metric& metric : metrics()) {
      if (metric.is_in(*outcome.figures))
        json["figures"][std::string(metric.name)] = metric.of(*outcome.figures);
    }
    json["critical_path"] = outcome.critical_path.cycles;
    json["energy_parts_pj"] = outcome.energy_parts_pj;
  }
  write_line(text_of(json));
}

void Journal::append_spent_seconds(const std::string& search_key, double seconds) {
  write_line(text_of({{"format_version", kJournalFormatVersion},
                      {"key", search_key},
                      {"spent_seconds", seconds}}));
}

void Journal::write_line(std::string object) {
  open_own_file();
  object.pop_back();
  const std::string line = with_digest(object) + "\n";
  // A short write sets no errno: the next one tells the cause.
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = write(own_file_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) fail_to_write(folder_);
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

}  // namespace tosim
