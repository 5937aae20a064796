#include "model/base/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "model/base/error.h"

namespace tosim {

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  std::error_code ignored;
  path_ = (parent.empty() ? std::filesystem::temp_directory_path(ignored)
                          : std::filesystem::path(parent)) /
          "tosim-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr)
    fail(Failure::bad_input, "cannot make the folder {}: {}", path_, std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace tosim
