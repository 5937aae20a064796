#include "frontends/foreign/file_digest.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "frontends/foreign/frameworks.h"
#include "model/base/digest.h"
#include "model/base/files.h"

namespace tosim {

std::string digest_of_file(const std::string& path) {
  constexpr int64_t kLargeBytes = 8 << 20;  // Takes a few milliseconds.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_size < kLargeBytes)
    return digest_of(read_file(path).span());
  const std::filesystem::path kept =
      cache_folder() / "digests" /
      fmt::format("{}-{}-{}-{}.{}", status.st_dev, status.st_ino, status.st_size,
                  status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  std::error_code ignored;
  if (!std::filesystem::exists(kept, ignored)) {
    make_folder(kept.parent_path());
    write_file(kept, digest_of(read_file(path).span()));
  }
  return read_text_file(kept);
}

}  // namespace tosim
