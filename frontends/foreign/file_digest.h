#pragma once

#include <string>

namespace tosim {

/// The digest of a file's content. That of a large file is kept in the user's cache for as long as
/// the file stays untouched, since a timing-only run would otherwise never read its weights.
std::string digest_of_file(const std::string& path);

}  // namespace tosim
