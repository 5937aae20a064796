#include "sim/platform/socket_dram.h"

#include <algorithm>

#include "model/base/error.h"

namespace tosim {

void SocketDram::transport(tlm::tlm_command command, int64_t address, uint8_t* data, int64_t size) {
  constexpr int64_t kLongestBytes = 4096;
  for (int64_t done = 0; done < size; done += kLongestBytes) {
    const auto length = static_cast<unsigned>(std::min(kLongestBytes, size - done));
    payload_.set_command(command);
    payload_.set_address(base_ + address + done);
    payload_.set_data_ptr(data + done);
    payload_.set_data_length(length);
    payload_.set_streaming_width(length);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    sc_core::sc_time delay;
    socket_->b_transport(payload_, delay);
    if (payload_.is_response_ok()) continue;
    fail(Failure::fault, "the memory answers {} to a {} of {} bytes at {:#x}",
         payload_.get_response_string(), payload_.is_read() ? "read" : "write", length,
         base_ + address + done);
  }
}

uint8_t* SocketDram::direct(tlm::tlm_command command, int64_t address, int64_t size) {
  const uint64_t first = base_ + address;
  payload_.set_command(command);
  payload_.set_address(first);
  payload_.set_data_length(static_cast<unsigned>(std::min<int64_t>(size, UINT32_MAX)));
  tlm::tlm_dmi grant;
  if (!socket_->get_direct_mem_ptr(payload_, grant)) return nullptr;
  const bool is_allowed =
      command == tlm::TLM_READ_COMMAND ? grant.is_read_allowed() : grant.is_write_allowed();
  if (!is_allowed || first < grant.get_start_address() ||
      first + size - 1 > grant.get_end_address())
    return nullptr;
  return grant.get_dmi_ptr() + (first - grant.get_start_address());
}

}  // namespace tosim
