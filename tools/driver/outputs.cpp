#include "tools/driver/outputs.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "model/base/error.h"
#include "model/base/spelling.h"
#include "model/tensor/npy.h"
#include "model/tensor/tensor_file.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;

/// Leaves room for a number and an extension in the 255 bytes that file systems allow.
constexpr size_t kStemBytes = 200;

std::string safe_stem(std::string name) {
  if (name.size() > kStemBytes) {
    size_t end = kStemBytes;
    while (end > 0 && (name[end] & 0xc0) == 0x80) --end;  // Not within a UTF-8 character.
    name.resize(end);
  }
  const auto is_unsafe = [](unsigned char c) {
    return c < ' ' || c == 0x7f || c == '/' || c == '\\';
  };
  std::replace_if(name.begin(), name.end(), is_unsafe, '_');
  if (name.empty()) return "tensor";
  if (name.front() == '.' || name.front() == '-') name.front() = '_';
  return name;
}

/// A desc.json's name for a file, which may lead down from the folder but not out of it.
std::string safe_path(const std::string& name) {
  const fs::path path = fs::path(name).lexically_normal();
  const bool leads_down = path.is_relative() && *path.begin() != ".." && path != "." &&
                          path.has_filename() && name.find('\0') == std::string::npos;
  return leads_down ? path.string() : safe_stem(name);
}

class DistinctNames {
 public:
  std::string take(const std::string& wanted) {
    fs::path name = wanted;
    while (!taken_.insert(name).second) {
      const fs::path first = wanted;
      name.replace_filename(fmt::format("{}-{}{}", first.stem().string(), ++repeats_[wanted] + 1,
                                        first.extension().string()));
    }
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int64_t> repeats_;
};

fs::path resolved(const std::string& path) {
  std::error_code ignored;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return whole.has_filename() ? whole : whole.parent_path();
}

/// Those of the folder and the folders above it that do not exist, deepest first.
std::vector<fs::path> missing_folders(fs::path folder) {
  std::vector<fs::path> missing;
  std::error_code ignored;
  for (; folder.has_relative_path() && !fs::exists(folder, ignored);
       folder = folder.parent_path()) {
    missing.push_back(folder);
  }
  return missing;
}

void require_writable_folder(const fs::path& folder, const std::string& path) {
  if (access((folder / ".").c_str(), W_OK) == 0) return;
  fail(Failure::bad_input, "cannot write {}: {}", path,
       errno == ENOENT    ? "its folder does not exist"
       : errno == ENOTDIR ? fmt::format("{} is a file, and a folder is needed", folder.string())
                          : std::strerror(errno));
}

/// The files that a job has set out to write.
class OutputPaths {
 public:
  explicit OutputPaths(const SourceFiles& sources) : sources_(sources) {}

  /// A pipe or a device may take any number of outputs.
  void claim(const std::string& path) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) return;
    sources_.require_spared(path);
    if (!claimed_.insert(resolved(path)).second)
      fail(Failure::bad_input, "{} is named twice; each output needs a file of its own", path);
  }

 private:
  const SourceFiles& sources_;
  std::set<fs::path> claimed_;
};

}  // namespace

void require_writable(const std::vector<std::string>& paths, const std::string& new_folder,
                      const SourceFiles& sources) {
  std::vector<fs::path> to_be_made;
  if (!new_folder.empty()) {
    const fs::path folder = resolved(new_folder);
    to_be_made = missing_folders(folder);
    require_writable_folder(to_be_made.empty() ? folder : to_be_made.back().parent_path(),
                            new_folder);
  }
  OutputPaths outputs(sources);
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (path.empty() || fs::is_other(path, ignored)) continue;
    if (fs::is_directory(path, ignored)) {
      fail(Failure::bad_input, "cannot write {}: it is a folder, and a file is needed", path);
    }
    outputs.claim(path);
    const fs::path file = resolved(path);
    if (std::count(to_be_made.begin(), to_be_made.end(), file.parent_path()) == 0) {
      require_writable_folder(file.parent_path(), path);
    }
  }
}

std::vector<FileContent> tensor_files(const std::string& folder, std::span<const Tensor> tensors,
                                      std::span<const TensorFile> names, ArrayStyle style) {
  std::vector<FileContent> files;
  DistinctNames distinct;
  const auto add = [&](const std::string& name, const Tensor& tensor) {
    files.push_back({fs::path(folder) / distinct.take(name), encode_npy(to_array(tensor, style))});
  };
  std::set<std::string> named;
  for (const TensorFile& file : names) {
    const auto tensor = std::find_if(tensors.begin(), tensors.end(),
                                     [&](const Tensor& t) { return t.name == file.name; });
    if (tensor == tensors.end()) {
      fail(Failure::bad_input, "the model has no output {}; its outputs are: {}", quote(file.name),
           list_tensors(tensors));
    }
    if (file.path.empty()) continue;
    add(safe_path(file.path), *tensor);
    named.insert(file.name);
    const auto next = tensor + 1;
    if (next == tensors.end() || !is_scales_of(*next, *tensor)) continue;
    add(scales_path(safe_path(file.path)), *next);
    named.insert(next->name);
  }
  for (const Tensor& tensor : tensors) {
    if (!named.contains(tensor.name)) add(safe_stem(tensor.name) + ".npy", tensor);
  }
  return files;
}

FileContent text_file(const std::string& path, std::string text) {
  const auto owner = std::make_shared<const std::string>(std::move(text));
  return {path, {Bytes(owner, {reinterpret_cast<const uint8_t*>(owner->data()), owner->size()})}};
}

void write_outputs(std::span<const FileContent> files, const SourceFiles& sources) {
  OutputPaths outputs(sources);
  for (const FileContent& file : files) outputs.claim(file.path);
  std::vector<fs::path> made;
  try {
    for (const FileContent& file : files) {
      const std::vector<fs::path> missing = missing_folders(fs::path(file.path).parent_path());
      made.insert(made.begin(), missing.begin(), missing.end());
      if (!missing.empty()) make_folder(missing.front());
    }
    write_files(files);
  } catch (const Error&) {
    for (const fs::path& folder : made) rmdir(folder.c_str());
    throw;
  }
}

std::vector<Tensor> whole_tensors(const SimulationResult& result) {
  std::vector<Tensor> tensors = result.outputs;
  for (const CapturedTensor& captured : result.captured) {
    const auto is_same = [&](const Tensor& output) { return output.name == captured.tensor.name; };
    const bool is_whole = !captured.made.empty() &&
                          std::count(captured.made.begin(), captured.made.end(), false) == 0;
    if (is_whole && std::none_of(result.outputs.begin(), result.outputs.end(), is_same))
      tensors.push_back(captured.tensor);
  }
  return tensors;
}

std::vector<FileContent> dump_files(const std::string& folder, const SimulationResult& result) {
  return tensor_files(folder, whole_tensors(result));
}

std::vector<Tensor> dequantized_outputs(const Model& model, std::vector<Tensor> outputs) {
  for (Tensor& output : outputs) {
    if (const std::optional<Scaling> scaling = scaling_of(model, output.name))
      output = dequantized(output, *scaling);
  }
  return outputs;
}

}  // namespace tosim
