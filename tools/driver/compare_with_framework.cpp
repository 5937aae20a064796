#include "tools/driver/compare_with_framework.h"

#include <fmt/format.h>

#include <map>

#include "frontends/foreign/frameworks.h"
#include "model/base/error.h"
#include "model/base/temporary_folder.h"
#include "model/tensor/npy.h"
#include "tools/driver/outputs.h"
#include "tosa/graph/reshaped_names.h"

namespace tosim {

void require_framework(const Model& model) {
  if (model.imported.framework != nullptr) return;
  fail(Failure::bad_input,
       "{} is no model of TFLite, ONNX or PyTorch, so there is no framework to compare with; "
       "--check compares with the reference interpreter",
       model.source);
}

FrameworkComparison compare_with_framework(const Model& model, const Run& run) {
  require_framework(model);
  std::vector<Tensor> tensors = whole_tensors(run.result);
  tensors.insert(tensors.end(), run.inputs.begin(), run.inputs.end());
  // The files are those that importers/comparison.py describes.
  const TemporaryFolder folder;
  std::vector<FileContent> files;
  const std::map<std::string, std::string> reshaped = reshaped_names(*model.graph);
  std::string names;
  for (const Tensor& tensor : tensors) {
    files.push_back(
        {folder.path_of(fmt::format("{}.npy", files.size())), encode_npy(to_array(tensor))});
    names += (reshaped.contains(tensor.name) ? reshaped.at(tensor.name) : tensor.name) + '\0';
  }
  files.push_back(text_file(folder.path_of("names"), names));
  write_files(files);
  run_importer(*model.imported.framework,
               {"compare", model.file, model.imported.folder, folder.path()}, model.file);
  return {.agrees = !std::filesystem::exists(folder.path_of("differs")),
          .text = read_text_file(folder.path_of("report"))};
}

}  // namespace tosim
