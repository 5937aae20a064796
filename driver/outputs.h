#pragma once

#include <span>
#include <string>

#include "driver/model.h"

namespace tosim {

/// Makes the folder and those above it, unless they exist.
void make_folder(const std::string& path);

/// Writes one .npy file a tensor into `folder`, which is made if need be. A file takes its name
/// from `names`, or else from its tensor. Names are made safe and distinct, so none leaves the
/// folder.
void write_tensors(const std::string& folder, std::span<const Tensor> tensors,
                   std::span<const TensorFile> names = {});

}  // namespace tosim
