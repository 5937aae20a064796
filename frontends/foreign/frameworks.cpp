#include "frontends/foreign/frameworks.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "model/base/digest.h"
#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/spelling.h"
#include "model/base/subprocess.h"
#include "model/base/temporary_folder.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;

struct ImporterFile {
  const char* path;
  const char* text;
};

constexpr auto kImporterFiles = std::to_array<ImporterFile>({
#include "importers.inc"
});

/// The exit code of the importers in a Python that lacks the packages.
constexpr int kPackagesAreMissing = 9;

std::string_view as_text(const Bytes& content) {
  return {reinterpret_cast<const char*>(content.data()), static_cast<size_t>(content.size())};
}

bool looks_like_tflite(const Bytes& content) {
  return content.size() >= 8 && as_text(content).substr(4, 4) == "TFL3";
}

/// A protobuf has no signature. An ONNX model starts with its field 1, a small version number, and
/// goes on with the tag of another of its fields.
bool looks_like_onnx(const Bytes& content) {
  constexpr std::string_view kFurtherTags = "\x12\x1a\x22\x28\x32\x3a\x42";
  constexpr char kVersionTag = '\x08';
  constexpr char kVersionsEnd = 32;
  const std::string_view start = as_text(content);
  return start.size() > 3 && start[0] == kVersionTag && start[1] > 0 && start[1] < kVersionsEnd &&
         kFurtherTags.find(start[2]) != std::string_view::npos;
}

/// PyTorch saves zip archives. So does NumPy, whose first entry is then an array.
bool looks_like_pytorch(const Bytes& content) {
  constexpr size_t kFirstNameEnd = 300;
  const std::string_view start = as_text(content).substr(0, kFirstNameEnd);
  return start.starts_with("PK\3\4") && start.find(".npy") == std::string_view::npos;
}

// The extras of pyproject.toml list the same packages. Python 3.10 gets tosa-tools 2026.8, the last
// that was built for it.
constexpr auto kFrameworks = std::to_array<Framework>({
    {.name = "tflite",
     .title = "TFLite",
     .packages = "ai-edge-litert tosa-converter-for-tflite==2026.2.0 "
                 "tosa-tools>=2026.8.0,<=2026.11.0",
     .recognizes = looks_like_tflite},
    {.name = "onnx",
     .title = "ONNX",
     .packages = "onnx onnxruntime",
     .recognizes = looks_like_onnx},
    {.name = "pytorch",
     .title = "PyTorch",
     .packages = "onnx onnxruntime onnxscript torch",
     .recognizes = looks_like_pytorch},
});

/// The wheel sets TOSIM_PYTHON to the Python that it is installed in.
std::string chosen_python() {
  const char* const chosen = std::getenv("TOSIM_PYTHON");
  return chosen != nullptr && *chosen != 0 ? chosen : "python3";
}

std::vector<std::string> pythons_for(const Framework& framework) {
  std::vector<std::string> pythons = {cache_folder() / framework.name / "bin/python", "python3"};
  if (chosen_python() != "python3") pythons.insert(pythons.begin(), chosen_python());
  return pythons;
}

void unpack_importers(const TemporaryFolder& folder) {
  for (const ImporterFile& file : kImporterFiles) {
    const fs::path path = folder.path_of(file.path);
    make_folder(path.parent_path());
    write_file(path, file.text);
  }
  write_file(folder.path_of("__main__.py"), "import importers.__main__\n");
}

}  // namespace

std::span<const Framework> frameworks() { return kFrameworks; }

const Framework* framework_of(const Bytes& content) {
  const auto* found = std::ranges::find_if(
      kFrameworks, [&](const Framework& each) { return each.recognizes(content); });
  return found == kFrameworks.end() ? nullptr : found;
}

std::string install_framework(const Framework& framework) {
  const fs::path folder = cache_folder() / framework.name;
  if (run_program({chosen_python(), "-m", "venv", folder}) != 0)
    fail(Failure::bad_input,
         "cannot make a Python environment in {}; on Debian that needs the package python3-venv",
         folder.string());
  std::vector<std::string> words = {folder / "bin/python",        "-m", "pip", "install", "--quiet",
                                    "--disable-pip-version-check"};
  std::istringstream packages((std::string(framework.packages)));
  for (std::string package; packages >> package;) words.push_back(package);
  if (run_program(words) != 0)
    fail(Failure::bad_input, "pip could not install {}", framework.packages);
  return folder;
}

fs::path cache_folder() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != 0) return fs::path(cache) / "tosim";
  const char* const home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : ".") / ".cache/tosim";
}

std::string importers_digest() {
  std::string texts;
  for (const ImporterFile& file : kImporterFiles) texts += file.text;
  return digest_of(texts);
}

void run_importer(const Framework& framework, const std::vector<std::string>& words,
                  const std::string& path) {
  const TemporaryFolder folder;
  unpack_importers(folder);
  const std::string refusal_path = folder.path_of("refusal.txt");
  for (const std::string& python : pythons_for(framework)) {
    std::vector<std::string> command = {python, folder.path(), std::string(framework.name),
                                        refusal_path};
    command.insert(command.end(), words.begin(), words.end());
    std::string output;
    const int code = run_program(command, &output);
    if (code == 0) return;
    if (code == kPackagesAreMissing) continue;
    // The importer writes the file first, with what to say if a library should crash.
    std::error_code ignored;
    if (fs::exists(refusal_path, ignored))
      fail(Failure::bad_input, "{}: {}", path, trim(read_text_file(refusal_path)));
  }
  fail(
      Failure::bad_input,
      "{} is a model of {}, which needs packages that are missing; add them with: tosim install-{}",
      path, framework.title, framework.name);
}

}  // namespace tosim
