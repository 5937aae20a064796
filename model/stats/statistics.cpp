#include "model/stats/statistics.h"

namespace tosim {
namespace {

constexpr auto kEventCountFields = std::to_array<EventCountField>({
    {"int8_macs", &EventCounts::int8_macs},
    {"int16_macs", &EventCounts::int16_macs},
    {"fp16_macs", &EventCounts::fp16_macs},
    {"fp32_macs", &EventCounts::fp32_macs},
    {"vector_steps", &EventCounts::vector_steps},
    {"accumulator_bytes", &EventCounts::accumulator_bytes},
    {"sram_read_bytes", &EventCounts::sram_read_bytes},
    {"sram_write_bytes", &EventCounts::sram_write_bytes},
    {"link_bytes", &EventCounts::link_bytes},
    {"dram_read_bytes", &EventCounts::dram_read_bytes},
    {"dram_write_bytes", &EventCounts::dram_write_bytes},
    {"fp8_macs", &EventCounts::fp8_macs},
    {"mac_slots", &EventCounts::mac_slots},
    {"array_cycles", &EventCounts::array_cycles},
    {"array_input_bytes", &EventCounts::array_input_bytes},
    {"array_weight_bytes", &EventCounts::array_weight_bytes},
    {"array_outputs", &EventCounts::array_outputs},
    {"vector_cycles", &EventCounts::vector_cycles},
    {"shuffled_elements", &EventCounts::shuffled_elements},
    {"bursts", &EventCounts::bursts},
    {"command_bytes", &EventCounts::command_bytes},
    {"l2_read_bytes", &EventCounts::l2_read_bytes},
    {"l2_write_bytes", &EventCounts::l2_write_bytes},
    {"flash_read_bytes", &EventCounts::flash_read_bytes},
    {"hop_bytes", &EventCounts::hop_bytes},
    {"decoded_bytes", &EventCounts::decoded_bytes},
    {"skipped_macs", &EventCounts::skipped_macs},
});
static_assert(kEventCountFields.size() * sizeof(int64_t) == sizeof(EventCounts));

}  // namespace

std::string_view name_of(Stall cause) {
  static constexpr std::array<std::string_view, kStallCount> kNames = {
      "wait_dma",     "wait_mac",     "wait_vector", "sram_conflict", "dram",
      "interconnect", "drain",        "launch",      "fetch",         "queue_full",
      "barrier",      "output_stage", "l2",          "flash",         "decode"};
  return kNames[static_cast<size_t>(cause)];
}

std::string_view name_of(UnitKind kind) {
  static constexpr std::array kNames = {"mac",  "vector", "dma",  "command_processor",
                                        "dram", "l2",     "flash"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view name_of(Bound bound) {
  static constexpr std::array kNames = {"mac",  "vector",  "dram", "interconnect",
                                        "sram", "latency", "l2",   "flash"};
  return kNames[static_cast<size_t>(bound)];
}

std::span<const EventCountField> event_count_fields() { return kEventCountFields; }

EventCounts& EventCounts::operator+=(const EventCounts& other) {
  for (const EventCountField& field : kEventCountFields) this->*field.member += other.*field.member;
  return *this;
}

}  // namespace tosim
