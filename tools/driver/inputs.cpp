#include "tools/driver/inputs.h"

#include <algorithm>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/tensor/tensor_file.h"
#include "tosa/reference/input_domains.h"

namespace tosim {
namespace {

/// A block-scaled input has its scales beside its file, unless they are named themselves.
void add_files_of_scales(std::span<const Tensor> declared, std::vector<std::string>& paths) {
  for (size_t index = 1; index < declared.size(); ++index) {
    if (paths[index].empty() && !paths[index - 1].empty() &&
        is_scales_of(declared[index], declared[index - 1]))
      paths[index] = scales_path(paths[index - 1]);
  }
}

/// The file for each input, or an empty path.
std::vector<std::string> assign_files(std::span<const Tensor> declared,
                                      std::span<const TensorFile> files) {
  if (files.size() > declared.size()) {
    fail(Failure::bad_input, "{} input files are given, but the model's inputs are: {}",
         files.size(), list_tensors(declared));
  }
  std::vector<std::string> paths(declared.size());
  for (const TensorFile& file : files) {
    if (file.name.empty()) continue;
    std::string& path = paths[find_input(declared, file.name)];
    if (!path.empty()) {
      fail(Failure::bad_input, "input {} is given twice: as {} and as {}", quote(file.name), path,
           file.path);
    }
    path = file.path;
  }
  add_files_of_scales(declared, paths);
  for (const TensorFile& file : files) {
    if (!file.name.empty()) continue;
    const auto next = std::find(paths.begin(), paths.end(), "");
    if (next == paths.end())
      fail(Failure::bad_input, "{} is one input file too many; the model's inputs are: {}",
           file.path, list_tensors(declared));
    *next = file.path;
    add_files_of_scales(declared, paths);
  }
  return paths;
}

}  // namespace

size_t find_input(std::span<const Tensor> declared, const std::string& name) {
  for (size_t index = 0; index < declared.size(); ++index) {
    if (declared[index].name == name) return index;
  }
  fail(Failure::bad_input, "the model has no input {}; its inputs are: {}", quote(name),
       list_tensors(declared));
}

std::vector<InputDomain> input_domains(const Model& model) {
  std::vector<InputDomain> domains;
  if (model.program) {
    for (const ProgramTensor& input : model.program->inputs) domains.push_back(input.domain);
    return domains;
  }
  domains = input_domains(*model.graph);
  const std::vector<Tensor> declared = declared_inputs(model);
  for (const auto& [name, domain] : model.imported.domains)
    domains[find_input(declared, name)] = domain;
  return domains;
}

std::vector<WantedInput> wanted_inputs(const Model& model) {
  const std::vector<InputDomain> domains = input_domains(model);
  std::vector<WantedInput> wanted;
  for (const Tensor& declared : declared_inputs(model)) {
    wanted.push_back({.declared = declared,
                      .is_unsigned = domains[wanted.size()].is_unsigned,
                      .scaling = scaling_of(model, declared.name)});
  }
  return wanted;
}

std::vector<Tensor> gather_inputs(const Model& model, const InputOptions& options) {
  std::vector<Tensor> inputs = declared_inputs(model);
  const std::vector<InputDomain> domains = input_domains(model);
  const std::vector<WantedInput> wanted = wanted_inputs(model);
  const std::vector<std::string> given = assign_files(inputs, options.files);
  const std::vector<std::string> described = assign_files(inputs, model.input_files);
  for (const Tensor& tensor : options.tensors) inputs[find_input(inputs, tensor.name)] = tensor;

  std::vector<Tensor> drawn;
  for (size_t index = 0; index < inputs.size(); ++index) {
    Tensor& input = inputs[index];
    const std::string& path = given[index].empty() ? described[index] : given[index];
    if (!input.data.empty()) continue;
    if (!path.empty()) {
      input = input_from_file(path, options.pixel_range, wanted[index], options.on_note);
    } else if (options.draw_missing) {
      input = draw_tensor(input, domains[index], options.seed);
      drawn.push_back(input);
    }
  }
  if (!drawn.empty()) {
    options.on_note(fmt::format("inputs not given are drawn from seed {}: {}", options.seed,
                                list_tensors(drawn)));
  }
  return inputs;
}

}  // namespace tosim
