#pragma once

#include <string>

#include "tosa/file/fields.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// A TOSA file whose layout is known and verified.
struct TosaFile {
  Bytes content;  ///< Binary, even if the file was text.
  TosaVersion version = TosaVersion::v1_0;
  Fields root;
  Bytes outside;  ///< In which the tensors with an offset have their data.
};

/// Failures are Failure::bad_input, and leave naming the file to the caller.
TosaFile open_tosa_file(const Bytes& content, const std::string& path);

}  // namespace tosim
