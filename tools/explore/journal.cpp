#include "tools/explore/journal.h"

#include <sys/stat.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "tools/driver/outputs.h"

namespace tosim {
namespace {

constexpr int kJournalFormatVersion = 1;

}  // namespace

Journal::Journal(const std::string& sweep_folder) : folder_(sweep_folder + "/journal") {
  make_folder(folder_);
}

Journal::~Journal() {
  if (file_ >= 0) close(file_);
}

std::map<std::string, Outcome> Journal::read() const {
  std::map<std::string, Outcome> outcomes;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      try {
        const auto json = nlohmann::json::parse(line);
        if (json.at("format_version") != kJournalFormatVersion) continue;
        Outcome outcome{json.at("status")};
        if (json.contains("figures")) {
          Figures& figures = outcome.figures.emplace();
          for (const Metric& metric : metrics()) {
            const std::string name(metric.name);
            if (!metric.is_of_tokens || json.at("figures").contains(name))
              figures.*metric.member = json.at("figures").at(name);
          }
        }
        outcomes[json.at("key")] = outcome;
      } catch (const nlohmann::json::exception&) {
        continue;  // A line that was cut off: its point runs again.
      }
    }
  }
  return outcomes;
}

void Journal::append(const std::string& key, const Outcome& outcome) {
  nlohmann::ordered_json json = {
      {"format_version", kJournalFormatVersion}, {"key", key}, {"status", outcome.status}};
  for (const Metric& metric : metrics()) {
    if (outcome.figures && metric.is_in(*outcome.figures))
      json["figures"][std::string(metric.name)] = metric.of(*outcome.figures);
  }
  const std::string line =
      json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  std::string name = folder_ + "/XXXXXX.jsonl";
  if (file_ < 0) file_ = mkstemps(name.data(), 6);
  if (file_ < 0 || fchmod(file_, 0644) != 0 ||
      write(file_, line.data(), line.size()) != std::ssize(line)) {
    fail(Failure::bad_input, "cannot write the journal in {}: {}", folder_,
         std::strerror(errno != 0 ? errno : ENOSPC));
  }
}

}  // namespace tosim
