#include "sim/platform/socket_wiring.h"

#include <deque>
#include <string>

namespace tosim {
namespace {

/// A payload that says which hop it stands for.
struct HopPayload : tlm::tlm_generic_payload {
  Hop hop;
};

struct HopProtocol {
  using tlm_payload_type = HopPayload;
  using tlm_phase_type = tlm::tlm_phase;
};

}  // namespace

/// One end of a link. A hop is taken at once, and the part that gets it models what it costs.
class SocketWiring::Port final : public Receiver,
                                 public tlm::tlm_fw_transport_if<HopProtocol>,
                                 public tlm::tlm_bw_transport_if<HopProtocol> {
 public:
  explicit Port(size_t number)
      : out_(fmt::format("out{}", number).c_str()), in_(fmt::format("in{}", number).c_str()) {
    out_.bind(*this);
    in_.bind(*this);
  }

  void join(Port& other) {
    out_.bind(other.in_);
    other.out_.bind(in_);
  }
  void attach(Receiver& part) { part_ = &part; }

  void receive(Hop hop) override {
    payload_.hop = hop;
    if (target_ == nullptr) target_ = out_.operator->();
    target_->b_transport(payload_, no_delay_);
  }

  void b_transport(HopPayload& payload, sc_core::sc_time& /*delay*/) override {
    part_->receive(payload.hop);
  }
  tlm::tlm_sync_enum nb_transport_fw(HopPayload& payload, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    b_transport(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  tlm::tlm_sync_enum nb_transport_bw(HopPayload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  bool get_direct_mem_ptr(HopPayload& /*payload*/, tlm::tlm_dmi& /*grant*/) override {
    return false;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  unsigned int transport_dbg(HopPayload& /*payload*/) override { return 0; }

 private:
  tlm::tlm_initiator_socket<32, HopProtocol> out_;
  tlm::tlm_target_socket<32, HopProtocol> in_;
  tlm::tlm_blocking_transport_if<HopPayload>* target_ = nullptr;  // What `out_` is bound to.
  HopPayload payload_;
  sc_core::sc_time no_delay_;
  Receiver* part_ = nullptr;
};

class SocketWiring::Shell final : public sc_core::sc_module {
 public:
  Shell(const sc_core::sc_module_name& name, int64_t port_count) : sc_module(name) {
    while (std::ssize(ports) < port_count) ports.emplace_back(ports.size());
  }

  std::deque<Port> ports;
};

SocketWiring::SocketWiring(int64_t tiles)
    : interconnect_(std::make_unique<Shell>("interconnect", tiles + 2)) {
  for (int64_t part = 0; part < tiles + 2; ++part) {
    const std::string name = part == 0      ? "dram"
                             : part > tiles ? "command_processor"
                                            : fmt::format("tile{}", part - 1);
    parts_.push_back(std::make_unique<Shell>(name.c_str(), 1));
    parts_.back()->ports[0].join(interconnect_->ports[part]);
  }
}

SocketWiring::~SocketWiring() = default;

Receiver& SocketWiring::from_part(int64_t part) { return parts_[part]->ports[0]; }
Receiver& SocketWiring::to_part(int64_t part) { return interconnect_->ports[part]; }
void SocketWiring::attach_part(int64_t part, Receiver& receiver) {
  parts_[part]->ports[0].attach(receiver);
}

void SocketWiring::attach_interconnect(Receiver& receiver) {
  for (Port& port : interconnect_->ports) port.attach(receiver);
}

}  // namespace tosim
