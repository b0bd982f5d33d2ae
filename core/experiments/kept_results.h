#pragma once

#include "experiments/engine.h"
#include "inspect/stored_buffer.h"

namespace kp {

/// Whether it starts with something other than zeros.
bool isInput(const BufferSpec& buffer);

/// Two runs solve the same problem if their inputs have the same shapes. Partial results may still differ in shape.
std::string problemOf(const Setup& setup, const Report& report);

/// The buffers that one run has left, for other runs to be held against.
class KeptResults {
public:
    struct Verdict {
        bool differs = false;
        bool isPartial = false; ///< Some buffers could not be compared.
        std::string remark;
    };

    /// Of the engine's last run, which `name` stands for in remarks. Nothing where they are too large to keep.
    static std::optional<KeptResults> take(Engine& engine, const Report& report, std::string name);

    /// `plan` has the tolerances. Nothing after a stop.
    std::optional<Verdict> compare(Engine& engine, const Report& report, const Plan& plan,
                                   const std::stop_token& stop) const;

private:
    std::string m_name;
    std::vector<StoredBuffer> m_buffers;
};

} // namespace kp
