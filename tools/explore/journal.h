// The finished points of a sweep's folder, by a digest of all that each depends on. Every run of
// tosim appends to a file of its own, a line at a time, so a kill can only cut off a last line.
// Each line ends with a digest of itself, and one that does not match it is passed over.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tools/explore/designs.h"

namespace tosim {

class Journal {
 public:
  explicit Journal(const std::string& sweep_folder);
  Journal(const Journal&) = delete;
  ~Journal();

  /// Takes in the lines that any process has added since the last call.
  void read_all_files();
  /// Likewise, but only those of this run.
  void read_own_file();

  /// Null if no line that was read has that key.
  std::shared_ptr<const Outcome> find(const std::string& key) const;
  /// The most that was noted for that search, or 0.
  double spent_seconds(const std::string& search_key) const;
  int64_t outcome_count() const { return std::ssize(outcomes_); }
  int64_t damaged_lines() const { return damaged_lines_; }

  /// Makes this run's file, unless it has one. Workers that start afterwards share it.
  void open_own_file();
  void append(const std::string& key, const Outcome& outcome);
  void append_spent_seconds(const std::string& search_key, double seconds);

 private:
  void read_new_lines(const std::string& path);
  void take_line(std::string_view line);
  void write_line(std::string object);

  std::string folder_;
  std::string own_path_;
  int own_file_ = -1;
  std::map<std::string, int64_t> read_bytes_;  // By path.
  std::unordered_map<std::string, std::shared_ptr<const Outcome>> outcomes_;
  std::map<std::string, double> spent_seconds_;
  int64_t damaged_lines_ = 0;
};

}  // namespace tosim
