#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/base/files.h"
#include "model/base/source_files.h"
#include "model/tensor/array.h"
#include "sim/simulate.h"
#include "tools/driver/model.h"

namespace tosim {

/// Fails unless a file could be written at each path, and no two paths are the same file, and none
/// is a source. Called before long work, it saves the wait. Empty paths are skipped.
/// `new_folder`, which may be empty, is one that will have been made by then.
void require_writable(const std::vector<std::string>& paths, const std::string& new_folder,
                      const SourceFiles& sources);

/// One .npy file a tensor, in `folder`. A file takes its name from `names`, or else from its
/// tensor. Names are made safe and distinct, so none leaves the folder.
std::vector<FileContent> tensor_files(const std::string& folder, std::span<const Tensor> tensors,
                                      std::span<const TensorFile> names = {},
                                      ArrayStyle style = ArrayStyle::numbers);

/// The outputs of a run, and the tensors that it captured whole.
std::vector<Tensor> whole_tensors(const SimulationResult& result);

/// The files of those.
std::vector<FileContent> dump_files(const std::string& folder, const SimulationResult& result);

/// The outputs, with real numbers for those that the model says are quantised.
std::vector<Tensor> dequantized_outputs(const Model& model, std::vector<Tensor> outputs);

FileContent text_file(const std::string& path, std::string text);

/// Makes the folders that the files lack and writes the files: all of them, or none. None
/// is written if one is a source, or if two are the same file.
void write_outputs(std::span<const FileContent> files, const SourceFiles& sources);

}  // namespace tosim
