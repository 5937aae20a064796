#include "sim/direct_npu.h"

#include <deque>
#include <optional>

#include "sim/timing/memory/dram_controller.h"
#include "sim/timing/memory/interconnect.h"
#include "sim/timing/memory/l2.h"

namespace tosim {
namespace {

void run_events(ProgramRun& run) {
  while (!run.end_cycle()) {
    if (run.events().empty()) run.report_deadlock();
    run.events().run_next_cycle();
  }
}

}  // namespace

SimulationResult run_directly(ProgramRun& run, Dram& dram) {
  Context context = run.context_of(/*module=*/0);
  DramController controller(context, dram, run.options().on_dram_access);
  Interconnect interconnect(context, controller);
  std::optional<L2> l2;
  if (has_l2(context.config)) interconnect.connect_l2(l2.emplace(context, run.l2_contents()));
  std::optional<DramController> flash;
  if (times_flash(context.config))
    interconnect.connect_flash(flash.emplace(context, dram, DramObserver(), kFlash));
  CommandProcessor processor(context, run, interconnect.fetch_port(), run.launch());
  run.watch(processor);
  std::deque<Tile> tiles;
  for (int32_t number = 0; number < context.config.tiles; ++number) {
    const TilePorts ports{.command_processor = processor.source_for(number),
                          .semaphores = processor.semaphores(),
                          .interconnect = interconnect.tile_port(number),
                          .datapath = run.datapath()};
    Tile& tile = tiles.emplace_back(context, ports, number);
    processor.connect_tile(tile);
    interconnect.connect_sram(tile.sram());
    run.watch(tile);
  }

  run_events(run);
  controller.finish(*run.end_cycle());
  if (l2) l2->finish(*run.end_cycle());
  if (flash) flash->finish(*run.end_cycle());
  return run.take_result();
}

}  // namespace tosim
