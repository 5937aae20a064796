#include <array>

#include "model/config/field.h"

namespace tosim::fields {
namespace {

using enum KeyClass;

constexpr auto kKeys = std::to_array<ConfigKey>({
    key(FIELD(technology.node_nm), run_time, 3, 130, "The process that estimates are scaled to."),
    key(FIELD(technology.table_node_nm), run_time, 3, 130,
        "The process that the other technology keys describe."),
    key(FIELD(technology.nominal_clock_mhz), run_time, 1, 1e5,
        "The clock at the nominal supply. A faster one needs a higher voltage."),
    key(FIELD(technology.mac_int8_pj), run_time, 0, 1e6,
        "Energy of an int8 MAC; fp8 takes 1.5 times as much."),
    key(FIELD(technology.mac_int16_pj), run_time, 0, 1e6, "Energy of an int16 MAC."),
    key(FIELD(technology.mac_fp16_pj), run_time, 0, 1e6, "Energy of an fp16 or bf16 MAC."),
    key(FIELD(technology.mac_fp32_pj), run_time, 0, 1e6, "Energy of an fp32 MAC."),
    key(FIELD(technology.vector_step_pj), run_time, 0, 1e6,
        "Energy of one vector operation on one element."),
    key(FIELD(technology.register_pj_per_bit), run_time, 0, 1e6, "Energy of passing a flip-flop."),
    key(FIELD(technology.sram_pj_per_byte), run_time, 0, 1e6,
        "Energy of an access to a memory of 64 KiB."),
    key(FIELD(technology.link_pj_per_byte), run_time, 0, 1e6,
        "Energy of a delivery by the interconnect."),
    key(FIELD(technology.dram_pj_per_byte), run_time, 0, 1e6,
        "Energy of a DRAM access. It is off chip, so never scaled."),
    key(FIELD(technology.flash_pj_per_byte), run_time, 0, 1e6,
        "Energy of a read of the flash, which is never scaled either."),
    key(FIELD(technology.switching_overhead), run_time, 0.1, 100,
        "The energy of finished logic on real data, over the sum of its parts."),
    key(FIELD(technology.clock_pj_per_mm2), run_time, 0, 1e6,
        "What logic takes in each cycle, busy or not."),
    key(FIELD(technology.leakage_mw_per_mm2), run_time, 0, 1e6, "Static power."),
    key(FIELD(technology.mac_um2), run_time, 0, 1e9,
        "Area of an 8-bit multiplier and a 16-bit adder."),
    key(FIELD(technology.register_um2_per_bit), run_time, 0, 1e9, "Area of a flip-flop."),
    key(FIELD(technology.vector_lane_um2), run_time, 0, 1e9,
        "Area of a 32-bit multiplier, adder and comparator."),
    key(FIELD(technology.sram_um2_per_byte), run_time, 0, 1e9, "Area of SRAM cells."),
    key(FIELD(technology.sram_bank_um2), run_time, 0, 1e9,
        "Area of a bank's periphery, for each port."),
    key(FIELD(technology.logic_overhead), run_time, 1, 100,
        "The area of finished logic, over the sum of its parts."),
    key(FIELD(technology.sram_overhead), run_time, 1, 100,
        "The area of finished memory, over the sum of its parts."),
    key(FIELD(technology.control_um2), run_time, 0, 1e9,
        "Area of the control logic and interfaces of each tile."),
    key(FIELD(technology.dram_interface_um2), run_time, 0, 1e9,
        "Area of a DRAM controller and its pins for 19.2 GB/s; 0 for a core on a bus."),
});

}  // namespace

std::span<const ConfigKey> technology_keys() { return kKeys; }

}  // namespace tosim::fields
