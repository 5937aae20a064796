// A virtual platform with a memory, tosim's NPU and a driver.
//
//   platform PROGRAM INPUT.npy EXPECTED.npy
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tosim/image.h>
#include <tosim/npu.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>

namespace {

constexpr uint64_t kMemoryBase = 0x8000'0000;

/// The data of a .npy file is its end.
std::vector<uint8_t> read_tail(const char* path, size_t size) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() < size) throw std::runtime_error(std::string(path) + " is missing or too short");
  return {bytes.end() - static_cast<int64_t>(size), bytes.end()};
}

class Memory : public sc_core::sc_module {
 public:
  Memory(const sc_core::sc_module_name& name, size_t size) : sc_module(name), bytes_(size) {
    socket.register_b_transport(this, &Memory::transport);
  }

  tlm_utils::multi_passthrough_target_socket<Memory> socket{"socket"};

 private:
  void transport(int /*initiator*/, tlm::tlm_generic_payload& payload,
                 sc_core::sc_time& /*delay*/) {
    const uint64_t offset = payload.get_address() - kMemoryBase;
    const size_t size = payload.get_data_length();
    if (offset > bytes_.size() || size > bytes_.size() - offset)
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &bytes_[offset], size);
    if (payload.is_write()) std::memcpy(&bytes_[offset], payload.get_data_ptr(), size);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::vector<uint8_t> bytes_;
};

class Driver : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Driver);
  using Socket = tlm_utils::simple_initiator_socket<Driver>;

  Driver(const sc_core::sc_module_name& name, tosim::Image& image, std::vector<uint8_t> input)
      : sc_module(name),
        output(image.outputs.at(0).size_bytes),
        image_(image),
        input_(std::move(input)) {
    SC_THREAD(run);
  }

  Socket memory{"memory"};
  Socket registers{"registers"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  uint32_t error = 0;
  uint64_t cycles = 0;
  std::vector<uint8_t> output;

 private:
  static void access(Socket& socket, tlm::tlm_command command, uint64_t address, void* data,
                     size_t size) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(static_cast<uint8_t*>(data));
    payload.set_data_length(size);
    payload.set_streaming_width(size);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error())
      SC_REPORT_ERROR("driver", payload.get_response_string().c_str());
  }

  template <typename Value>
  void set(tosim::Npu::Register address, Value value) {
    access(registers, tlm::TLM_WRITE_COMMAND, address, &value, sizeof value);
  }

  void run() {
    using tosim::Npu;
    access(memory, tlm::TLM_WRITE_COMMAND, kMemoryBase, image_.memory.data(), image_.memory.size());
    access(memory, tlm::TLM_WRITE_COMMAND, kMemoryBase + image_.inputs[0].offset, input_.data(),
           input_.size());
    set(Npu::kBase, kMemoryBase);
    set(Npu::kStreamOffset, image_.stream_offset);
    set(Npu::kStreamBytes, image_.stream_bytes);
    set(Npu::kControl, Npu::kStart);
    wait(interrupt.posedge_event());
    set(Npu::kControl, Npu::kAcknowledge);
    access(registers, tlm::TLM_READ_COMMAND, Npu::kError, &error, sizeof error);
    access(registers, tlm::TLM_READ_COMMAND, Npu::kCycles, &cycles, sizeof cycles);
    access(memory, tlm::TLM_READ_COMMAND, kMemoryBase + image_.outputs[0].offset, output.data(),
           output.size());
  }

  tosim::Image& image_;
  std::vector<uint8_t> input_;
};

}  // namespace

int sc_main(int argc, char* argv[]) {
  if (argc != 4) {
    std::cerr << "usage: platform PROGRAM INPUT.npy EXPECTED.npy\n";
    return 2;
  }
  tosim::Image image = tosim::load_image(argv[1]);
  tosim::Npu npu("npu", image.config);
  Memory memory("memory", image.memory.size());
  Driver driver("driver", image, read_tail(argv[2], image.inputs.at(0).size_bytes));
  sc_core::sc_signal<bool> interrupt("interrupt");
  npu.memory.bind(memory.socket);
  npu.interrupt.bind(interrupt);
  driver.memory.bind(memory.socket);
  driver.registers.bind(npu.registers);
  driver.interrupt.bind(interrupt);
  sc_core::sc_start();

  if (driver.error != 0) std::cerr << npu.error_message() << "\n";
  const bool passes =
      driver.error == 0 && driver.output == read_tail(argv[3], driver.output.size());
  std::cout << (passes ? "PASS" : "FAIL") << " after " << driver.cycles << " cycles, at "
            << sc_core::sc_time_stamp() << "\n";
  return passes ? 0 : 1;
}
