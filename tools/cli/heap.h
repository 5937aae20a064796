// Tunes the C library's heap for a process that lives for one job. Page faults are a tenth of a
// short run, so freed memory is kept, and the heap asks for huge pages.
#pragma once

namespace tosim::cli {

/// Call it before anything is allocated.
void prepare_heap();

}  // namespace tosim::cli
