#pragma once

#include "host/runtime/launches.h"

namespace kp::host {

/// Kernelpad's CUDA runtime: all that answers one program's calls.
struct Runtime {
    Runtime(const Program& program, const DeviceInfo& info, Device& device, Supervision& supervision, Report& report,
            ProgramProcess& process, bool checks);
    Runtime(const Runtime&) = delete;

    Context context;
    Order order{context};
    UnsetMemory unset{context};
    Streams streams{context, order};
    Allocations allocations{context, streams, unset};
    Kernels kernels{context};
    Variables variables{context, allocations, order};
    Textures textures{context, allocations, variables};
    Launches launches{context, allocations, streams, kernels, textures};
    Calls calls;
};

} // namespace kp::host
