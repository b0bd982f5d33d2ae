#pragma once

#include "model/complaint.h"

namespace kp {

/// Of a message of NVRTC or nvcc.
Complaint classifyDiagnostic(std::string_view message);

} // namespace kp
