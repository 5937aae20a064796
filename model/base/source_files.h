// The files that a job reads. No output of that job may replace one, by whatever name or link it
// is reached.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace tosim {

class SourceFiles {
 public:
  SourceFiles() = default;
  explicit SourceFiles(std::span<const std::string> paths) { add(paths); }

  /// A path that is empty, or leads to no regular file, has nothing to lose and is passed over.
  void add(const std::string& path);
  void add(std::span<const std::string> paths);

  /// Fails with Failure::bad_input if `output` is one of them.
  void require_spared(const std::string& output) const;

 private:
  using Identity = std::pair<uint64_t, uint64_t>;  // The device and the inode.

  static std::optional<Identity> identity_of(const std::string& path);

  std::map<Identity, std::string> paths_;
};

}  // namespace tosim
