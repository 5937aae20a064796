#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/tensor/input_domain.h"
#include "tools/driver/model.h"
#include "tools/driver/real_inputs.h"

namespace tosim {

struct InputOptions {
  std::vector<TensorFile> files;  ///< They take the place of those that a desc.json names.
  std::vector<Tensor> tensors;    ///< Values in memory, each as one of the declared inputs.
  uint64_t seed = 0;
  bool draw_missing = true;  ///< If false, an input that nothing gives is left without data.
  Notify on_note = [](const std::string& /*note*/) {};
  std::string pixel_range;  ///< For the files that are pictures; empty for the usual one.
};

/// A value for each input, in the model's order. Those that nothing gives are drawn from the seed.
std::vector<Tensor> gather_inputs(const Model& model, const InputOptions& options = {});

/// For each input, the values that make sense. A graph and its program give the same.
std::vector<InputDomain> input_domains(const Model& model);

std::vector<WantedInput> wanted_inputs(const Model& model);

/// The position of the input called `name`. The failure lists the inputs that there are.
size_t find_input(std::span<const Tensor> declared, const std::string& name);

}  // namespace tosim
