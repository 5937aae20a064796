// What the user has said about a model beyond its file, and how a front end answers with notes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/tensor/tensor.h"

namespace tosim {

/// Receives a sentence about something that was assumed on the user's behalf.
using Notify = std::function<void(const std::string& note)>;

/// The file that holds, or is to hold, a tensor. Without a name it stands for the next input.
struct TensorFile {
  std::string name;
  std::string path;
};

/// The shape of an input that the model leaves open. Without a name it stands for the next input.
struct InputShape {
  std::string name;
  Shape shape;
};

struct LoadOptions {
  std::vector<InputShape> input_shapes;
  std::vector<TensorFile> input_files;  ///< They settle the shapes that are still open.
  std::string decoder_arguments;        ///< For a language model: ",KEY=VALUE" for each.
  std::vector<std::string> until;       ///< The tensors at which to cut, if any.
  bool quantize = false;                ///< Makes int8 of a float model of ONNX or PyTorch.
  std::string calibration_path;         ///< Samples of its inputs, for that.
  Notify on_note = [](const std::string& /*note*/) {};
};

}  // namespace tosim
