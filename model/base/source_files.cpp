#include "model/base/source_files.h"

#include <sys/stat.h>

#include <filesystem>

#include "model/base/error.h"

namespace tosim {

std::optional<SourceFiles::Identity> SourceFiles::identity_of(const std::string& path) {
  // "new/../file" leads nowhere yet, but does once an output has made the folder.
  std::error_code ignored;
  const std::string direct = std::filesystem::weakly_canonical(path, ignored);
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0 || stat(direct.c_str(), &status) == 0;
  if (!exists || !S_ISREG(status.st_mode)) return std::nullopt;
  return Identity(status.st_dev, status.st_ino);
}

void SourceFiles::add(const std::string& path) {
  if (const std::optional<Identity> identity = identity_of(path)) paths_.emplace(*identity, path);
}

void SourceFiles::add(std::span<const std::string> paths) {
  for (const std::string& path : paths) add(path);
}

void SourceFiles::require_spared(const std::string& output) const {
  const std::optional<Identity> identity = identity_of(output);
  if (!identity || !paths_.contains(*identity)) return;
  fail(Failure::bad_input,
       "cannot write {}: that would overwrite the input {}; give the output another name or folder",
       output, paths_.at(*identity));
}

}  // namespace tosim
