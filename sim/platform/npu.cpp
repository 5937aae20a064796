#include "sim/platform/npu.h"

#include <array>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "model/config/config_file.h"
#include "model/isa/encoding.h"
#include "model/stats/statistics_json.h"
#include "sim/platform/npu_job.h"
#include "sim/platform/socket_dram.h"
#include "sim/platform/socket_wiring.h"

namespace tosim {
namespace {

constexpr uint32_t kIdentityValue = 0x544f'0001;  // "TO", and the register map's version.

/// How far the NPU's local time may run ahead of SystemC's.
constexpr int64_t kQuantumCycles = 4096;

}  // namespace

class Npu::Core final : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  SC_HAS_PROCESS(Core);

  Core(const sc_core::sc_module_name& name, Npu& npu, const Config& config, Job* given)
      : sc_module(name),
        npu_(npu),
        config_(config),
        wiring_(config.tiles),
        dram_(npu.memory),
        job_(given),
        is_own_run_(given != nullptr) {
    npu.registers.bind(*this);
    words_[kIdentity / 4] = kIdentityValue;
    // Someone else's memory may wait in b_transport, which only a thread allows.
    if (is_own_run_) {
      SC_METHOD(run_as_method);
    } else {
      SC_THREAD(run_as_thread);
    }
    sensitive << started_;
    dont_initialize();
    SC_METHOD(drive_interrupt);
    sensitive << status_changed_;
  }

  std::string error_message;
  std::optional<Statistics> statistics;

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    if (transport_dbg(payload) == 0 || !payload.is_write()) return;
    const uint32_t control = std::exchange(words_[kControl / 4], 0);
    uint32_t& status = words_[kStatus / 4];
    if ((control & kAcknowledge) != 0) status &= ~kDone;
    if ((control & kStart) != 0 && (status & kBusy) == 0) {
      status = kBusy;
      started_.notify(delay);
    }
    status_changed_.notify(sc_core::SC_ZERO_TIME);
  }

  unsigned int transport_dbg(tlm::tlm_generic_payload& payload) override {
    const uint64_t address = payload.get_address();
    const unsigned length = payload.get_data_length();
    const bool exists =
        address < sizeof words_ && length <= sizeof words_ - address && address % 4 == 0;
    const bool is_writable =
        (address == kControl && length == 4) || (address >= kBase && address + length <= kCycles);
    payload.set_response_status(
        !exists                                    ? tlm::TLM_ADDRESS_ERROR_RESPONSE
        : length != 4 && length != 8               ? tlm::TLM_BURST_ERROR_RESPONSE
        : payload.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
        : payload.is_write() && !is_writable       ? tlm::TLM_COMMAND_ERROR_RESPONSE
                                                   : tlm::TLM_OK_RESPONSE);
    if (!payload.is_response_ok()) return 0;
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &words_[address / 4], length);
    if (payload.is_write()) std::memcpy(&words_[address / 4], payload.get_data_ptr(), length);
    return length;
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    b_transport(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*grant*/) override {
    return false;
  }

 private:
  int64_t wide(Register low) const {
    return static_cast<int64_t>(words_[low / 4] | uint64_t{words_[low / 4 + 1]} << 32);
  }

  /// All that the registers say of a program is its stream.
  void load_job() {
    bare_program_ = {.config = config_,
                     .stream_address = wide(kStreamOffset),
                     .inferences = limits::kInferences};
    const int64_t size = wide(kStreamBytes);
    if (size < 0 || size > limits::kFileBytes || wide(kStreamOffset) < 0 ||
        wide(kStreamOffset) > limits::kDramBytes) {
      fail(Failure::fault, "the stream's offset, {}, or its size, {}, is out of range",
           wide(kStreamOffset), size);
    }
    std::vector<uint8_t> stream(size);
    dram_.read(bare_program_.stream_address, stream);
    for (int64_t offset = 0; offset < size; ++bare_program_.command_count)
      decode_command(stream, offset);
    bare_program_.stream = Bytes(std::move(stream));
    job_ = &bare_job_.emplace(Job{bare_program_, config_, bare_options_});
  }

  /// Runs one quantum, and returns how long that took; nothing once the run is over.
  std::optional<sc_core::sc_time> advance() {
    try {
      if (!machine_) {
        dram_.set_base(wide(kBase));
        if (!is_own_run_) load_job();
        machine_.emplace(job_->program, job_->config, job_->options, dram_, wiring_);
        has_ended_ = false;
      }
      if (!has_ended_) {
        const int64_t start = machine_->now();
        has_ended_ = machine_->run_until(start + kQuantumCycles);
        // On its own, the NPU counts a cycle as a picosecond, so that no run is too long to count.
        return sc_core::sc_time(static_cast<double>(machine_->now() - start) *
                                    (is_own_run_ ? 1 : 1e6 / config_.clock_mhz),
                                sc_core::SC_PS);
      }
      job_->result = machine_->take_result();
      if (!is_own_run_) statistics = job_->result.statistics;
      finish(0, "");
    } catch (const Error& error) {
      if (is_own_run_) job_->failure = std::current_exception();
      finish(static_cast<uint32_t>(error.failure()), error.what());
    } catch (...) {
      if (!is_own_run_) throw;
      job_->failure = std::current_exception();
      finish(static_cast<uint32_t>(Failure::fault), "");
    }
    return std::nullopt;
  }

  void finish(uint32_t code, const char* message) {
    const int64_t cycles = machine_ ? machine_->now() : 0;
    std::memcpy(&words_[kCycles / 4], &cycles, sizeof cycles);
    words_[kError / 4] = code;
    words_[kStatus / 4] = kDone;
    error_message = message;
    machine_.reset();
    status_changed_.notify(sc_core::SC_ZERO_TIME);
  }

  void run_as_method() {
    if (const auto time = advance()) next_trigger(*time);
  }

  void run_as_thread() {
    while (true) {
      const auto time = advance();
      time ? wait(*time) : wait();
    }
  }

  void drive_interrupt() { npu_.interrupt.write((words_[kStatus / 4] & kDone) != 0); }

  Npu& npu_;
  Config config_;
  SocketWiring wiring_;
  SocketDram dram_;
  std::array<uint32_t, kCycles / 4 + 2> words_{};
  sc_core::sc_event started_;
  sc_core::sc_event status_changed_;
  Program bare_program_;
  SimulationOptions bare_options_{.check_hazards = false, .second_thread = false};
  std::optional<Job> bare_job_;
  Job* job_;
  bool is_own_run_;
  std::optional<Machine> machine_;
  bool has_ended_ = false;
};

Npu::Npu(const sc_core::sc_module_name& name, const std::string& config)
    : sc_module(name),
      registers("registers"),
      memory("memory"),
      interrupt("interrupt"),
      core_(std::make_unique<Core>("core", *this, parse_config(config, "the NPU's config"),
                                   nullptr)) {}

Npu::Npu(const sc_core::sc_module_name& name, Job& job)
    : sc_module(name),
      registers("registers"),
      memory("memory"),
      interrupt("interrupt"),
      core_(std::make_unique<Core>("core", *this, job.config, &job)) {}

Npu::~Npu() = default;

std::string Npu::error_message() const { return core_->error_message; }

std::string Npu::statistics_json() const {
  return core_->statistics ? statistics_to_json(*core_->statistics) : "";
}

}  // namespace tosim
