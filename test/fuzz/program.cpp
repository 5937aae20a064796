#include "model/isa/disassembly.h"
#include "model/isa/program_file.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  const auto work = [&] {
    const Model model{.program = read_program(bytes_of(data, size), "program")};
    const Program& program = *model.program;
    disassemble(program);
    if (program.stream_address > 1 << 20 || program.config.sram.size_bytes > 1 << 16 ||
        program.config.tiles > 16 || program.inferences > 4)
      return;
    run_model(model, program.config, {.simulation = {.record_events = true, .loop_limit = 8}});
  };
  return survive(work, true);
}
