#include "tools/explore/claims.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

namespace tosim {
namespace {

/// Seven hexadecimal digits make an offset that even the oldest NFS can lock.
constexpr size_t kOffsetDigits = 7;

int set_lock(int file, const std::string& key, int16_t type) {
  const struct flock lock {
    .l_type = type, .l_whence = SEEK_SET,
    .l_start = std::stol(key.substr(0, kOffsetDigits), nullptr, /*base=*/16), .l_len = 1
  };
  return fcntl(file, F_SETLK, &lock);
}

}  // namespace

Claims::Claims(const std::string& sweep_folder)
    : file_(open((sweep_folder + "/claims").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {}

Claims::~Claims() {
  if (file_ >= 0) close(file_);
}

bool Claims::try_claim(const std::string& key) const {
  return set_lock(file_, key, F_WRLCK) == 0 || (errno != EAGAIN && errno != EACCES);
}

void Claims::release(const std::string& key) const { set_lock(file_, key, F_UNLCK); }

}  // namespace tosim
