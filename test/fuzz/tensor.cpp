#include "model/tensor/tensor_file.h"
#include "test/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  for (int type = 0; type <= static_cast<int>(Type::shape); ++type) {
    survive([&] {
      parse_tensor(bytes_of(data, size), "tensor", {"x", static_cast<Type>(type), {2, 3}});
    });
  }
  return 0;
}
