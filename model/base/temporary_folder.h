// A folder for passing files. It is new and empty, and is removed with all that it holds.
#pragma once

#include <string>
#include <string_view>

namespace tosim {

class TemporaryFolder {
 public:
  /// Within `parent`, or else where the system keeps such folders.
  explicit TemporaryFolder(const std::string& parent = "");
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string path_of(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

}  // namespace tosim
