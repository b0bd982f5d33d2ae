#pragma once

#include "model/program.h"

namespace kp::sim {

/// Which parameters of the user's functions are __restrict__. Neither PTX nor the debug data says, so this reads the
/// source.
class RestrictedParameters {
public:
    /// The program must outlive it.
    explicit RestrictedParameters(const Program& program);

    /// `line` is any line of the function's heading.
    bool contains(std::string_view parameter, int line) const;
    /// For each parameter. The option --restrict counts too.
    std::vector<bool> ofKernel(const Kernel& kernel) const;

private:
    struct Declared {
        std::string_view name;
        int firstLine; ///< Of the heading that it stands in.
        int lastLine;
    };

    bool m_restrictsKernelPointers;
    std::vector<Declared> m_declared;
};

} // namespace kp::sim
