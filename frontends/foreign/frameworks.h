// The frameworks whose files tosim reads. That work is done by the Python package in
// frontends/importers, which the program carries, with each framework's own libraries.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/bytes.h"

namespace tosim {

struct Framework {
  std::string_view name;      ///< In commands, and of its folder in the user's cache.
  std::string_view title;     ///< For people.
  std::string_view packages;  ///< From PyPI, with a space between them.
  bool (*recognizes)(const Bytes& content);
};

std::span<const Framework> frameworks();

/// Null if the content is of none.
const Framework* framework_of(const Bytes& content);

/// Puts the framework's packages into the user's cache, and gives their folder.
std::string install_framework(const Framework& framework);

/// Where tosim keeps what it can make again.
std::filesystem::path cache_folder();

/// Changes whenever the importers do.
std::string importers_digest();

/// Runs the importers with these words, in the first Python that has the packages. A
/// refusal, or the lack of such a Python, is Failure::bad_input and names `path`.
void run_importer(const Framework& framework, const std::vector<std::string>& words,
                  const std::string& path);

}  // namespace tosim
