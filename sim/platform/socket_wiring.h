#pragma once

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "sim/machine.h"

namespace tosim {

/// The NPU's parts as SystemC modules: a shell for each, joined to the interconnect's by TLM-2.0
/// sockets. The shells last as long as the platform, and the parts inside them for one run.
class SocketWiring final : public Wiring {
 public:
  /// Must be made during elaboration.
  explicit SocketWiring(int64_t tiles);
  ~SocketWiring() override;

  Receiver& from_part(int64_t part) override;
  Receiver& to_part(int64_t part) override;
  void attach_part(int64_t part, Receiver& receiver) override;
  void attach_interconnect(Receiver& receiver) override;

 private:
  class Port;
  class Shell;

  std::unique_ptr<Shell> interconnect_;
  std::vector<std::unique_ptr<Shell>> parts_;
};

}  // namespace tosim
