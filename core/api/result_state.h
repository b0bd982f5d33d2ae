#pragma once

#include "api/kernelpad/kernelpad.h"
#include "experiments/engine.h"
#include "model/outcome.h"
#include "model/repair.h"

namespace kernelpad {

struct Result::State {
    kp::Outcome outcome;
    std::vector<kp::Repair> repairs;
    std::shared_ptr<kp::LocalEngine> engine = std::make_shared<kp::LocalEngine>(); ///< It holds the buffers.
};

/// Calls `work`, and turns the core's exceptions into those of the public header.
template <class Work> auto withPublicErrors(const Work& work) {
    try {
        return work();
    } catch (const kp::Unavailable& error) {
        throw Unavailable(error.what());
    } catch (const std::runtime_error& error) {
        throw Error(error.what());
    }
}

} // namespace kernelpad
