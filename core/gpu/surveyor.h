#pragma once

#include "gpu/built_in.h"

#include <map>

namespace kp::gpu {

/// Shrinks and summarises a buffer on the GPU, so that only its picture travels to the host.
class Surveyor {
public:
    /// As Device::survey().
    bool survey(Address address, const BufferLayout& layout, const Survey& survey, SurveyResult& result,
                StreamTag* stream);

private:
    bool reserve(std::size_t bytes);

    std::map<Scalar, BuiltIn> m_code;
    /// Only the last is in use. Freeing the smaller ones would wait for all the work that the GPU has been given.
    std::vector<Memory> m_scratch;
    std::size_t m_scratchBytes = 0;
};

} // namespace kp::gpu
