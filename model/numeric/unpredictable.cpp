#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

thread_local int living_scopes = 0;

}  // namespace

PastRequires::PastRequires() { ++living_scopes; }

PastRequires::~PastRequires() { --living_scopes; }

bool goes_past_requires() { return living_scopes > 0; }

}  // namespace tosim
