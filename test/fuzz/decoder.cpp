// The keys of a built-in workload; or those of a step, and then a Hugging Face config.json.
#include "frontends/decoder/hugging_face.h"
#include "frontends/workloads/workloads.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  std::string_view rest = text_of(data, size);
  const std::string_view keys = take_part(rest);
  const Bytes config = bytes_of(data + size - rest.size(), rest.size());
  if (!is_workload(keys) && !looks_like_hugging_face_config(config)) return 0;
  return survive([&] {
    const SeededModel seeded =
        is_workload(keys) ? make_workload(keys)
                          : read_hugging_face_config(config, "config", keys, LoadOptions{}.on_note);
    run_if_small({.graph = seeded.graph, .decoder = seeded.decoder}, {.tiles = 1});
  });
}
