#include "model/base/digest.h"
#include "model/isa/disassembly.h"
#include "model/isa/program_file.h"
#include "test/fuzz/fuzzing.h"

namespace tosim {
namespace {

/// A changed program would otherwise get no further than the digest at its end.
Bytes resealed(const uint8_t* data, size_t size) {
  constexpr std::string_view kSealMark = "TSIMSEAL";
  constexpr size_t kSealBytes = kDigestDigits + kSealMark.size();
  std::vector<uint8_t> content(data, data + size);
  if (size >= kSealBytes && text_of(data, size).ends_with(kSealMark)) {
    const size_t sealed_bytes = size - kSealBytes;
    std::ranges::copy(digest_of(text_of(data, sealed_bytes)), &content[sealed_bytes]);
  }
  return Bytes(std::move(content));
}

}  // namespace
}  // namespace tosim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  const auto work = [&] {
    const Model model{.program = read_program(resealed(data, size), "program")};
    const Program& program = *model.program;
    disassemble(program);
    if (program.stream_address > 1 << 20 || program.config.sram.size_bytes > 1 << 16 ||
        program.config.tiles > 16 || program.inferences > 4)
      return;
    run_model(model, program.config, {.simulation = {.record_events = true, .loop_limit = 8}});
  };
  return survive(work, true);
}
