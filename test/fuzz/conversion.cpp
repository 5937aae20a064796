// The files that an importer leaves in the cache, one after another.
#include <fstream>

#include "frontends/foreign/import_model.h"
#include "model/base/temporary_folder.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  static const TemporaryFolder kFolder;
  std::string_view rest = text_of(data, size);
  for (const char* name : {"manifest.json", "graph.json", "constants.bin", "converted.tosa"})
    std::ofstream(kFolder.path_of(name)) << take_part(rest);
  return survive([&] {
    const ImportedModel imported = read_conversion(kFolder.path(), "model", LoadOptions{}.on_note);
    const Model model{.graph = imported.graph, .imported = imported.facts};
    for (const WantedInput& wanted : wanted_inputs(model)) {
      if (!wanted.scaling) continue;
      const Tensor zero{"zero", Type::fp32, {1}, Bytes(std::vector<uint8_t>(sizeof(float)))};
      dequantized(quantized(zero, {"x", wanted.declared.type, {1}}, *wanted.scaling),
                  *wanted.scaling);
    }
    run_if_small(model, {.tiles = 1});
  });
}
